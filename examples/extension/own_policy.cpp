// The whole callsim command, with one more spill policy.
#include <callsim/cli/commands.hpp>
#include <callsim/regstack/policy.hpp>

namespace regstack = callsim::regstack;

/// When it must spill at all, it spills everything that it may.
class Sweep : public regstack::Policy {
public:
    regstack::Move on_call(const regstack::View& view) override {
        return {.spill = view.excess() > 0 ? view.spillable() : 0, .fill = view.lack()};
    }
};

int sc_main(int argc, char* argv[]) {
    regstack::register_policy("sweep",
                              [](const regstack::Tuning&) { return std::make_unique<Sweep>(); });
    return callsim::cli::run_command_line(argc, argv);
}
