// Compiled on demand with a Verilated model, to make a library that callsim loads.

#include "interface.hpp"
#include "stop_hooks.cpp"

// Written by rtl_build.cpp: read_inputs, write_outputs, members_of and write_counts.
#include "glue.hpp"

#include <memory>

namespace {

using namespace callsim::cosim;

struct Loaded {
    VerilatedContext context;
    std::unique_ptr<Vunit> model;
    std::vector<Member> members;
};

Loaded& enter(void* model) {
    auto& loaded = *static_cast<Loaded*>(model);
    Verilated::threadContextp(&loaded.context);
    return loaded;
}

template <typename Action>
const StopReport* guarded(const Action& action) {
    try {
        action();
        return nullptr;
    } catch (const RtlStop& thrown) {
        static RtlStop stop;
        static StopReport report;
        stop = thrown;
        report = {stop.file.c_str(), stop.line, stop.what.c_str(), stop.detail.c_str()};
        return &report;
    }
}

const StopReport* create(const char* name, void** model) {
    return guarded([&] {
        Loaded& loaded = enter(*model = new Loaded);
        loaded.context.threads(1);
        loaded.context.fatalOnVpiError(false);
        loaded.model = std::make_unique<Vunit>(&loaded.context, name);
        loaded.members = members_of(*loaded.model);
    });
}

const StopReport* evaluate(void* model, std::uint64_t time, std::uint64_t* ports) {
    return guarded([&] {
        Loaded& loaded = enter(model);
        read_inputs(*loaded.model, ports);
        loaded.context.time(time);
        loaded.model->eval();
        write_outputs(*loaded.model, ports);
    });
}

} // namespace

extern "C" [[gnu::visibility("default")]] const RtlLibrary callsim_rtl{
    create,
    [](void* model) { delete &enter(model); },
    evaluate,
    [](void* model) -> const Member* { return enter(model).members.data(); },
    [](void* model, const char* file) { write_counts(enter(model).context, file); },
    {}};
