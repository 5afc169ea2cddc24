#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>

namespace callsim {

class WaitingCopy;

/// Sends a question from a child to its parent, and gives the answer.
using Ask = std::function<nlohmann::ordered_json(const nlohmann::ordered_json&)>;

/// Calls `work` in a forked copy of this process, which leaves our SystemC kernel unused: this is
/// how one program runs simulations in turn. It returns, throws or crashes as the work does; an
/// exception other than InputError and SettingError becomes a std::runtime_error. Nothing else
/// comes back, so work that needs our state, such as the console or whether Ctrl-C was pressed,
/// asks, and `answer` is called here.
nlohmann::ordered_json run_in_child(const std::function<nlohmann::ordered_json(const Ask&)>& work,
                                    const Ask& answer = {});

/// Lets a process use run_in_child after it has run a simulation of its own. Make it before that
/// simulation: each child starts from the process as it was then. The children do not see Ctrl-C.
class SpareProcess {
public:
    using Work =
        std::function<nlohmann::ordered_json(const nlohmann::ordered_json& order, const Ask&)>;

    explicit SpareProcess(const Work& work);
    ~SpareProcess();

    nlohmann::ordered_json run(const nlohmann::ordered_json& order, const Ask& answer = {});

private:
    std::unique_ptr<WaitingCopy> copy_;
};

} // namespace callsim
