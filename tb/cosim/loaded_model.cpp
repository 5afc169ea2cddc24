#include "callsim/cosim/loaded_model.hpp"

#include "callsim/cosim/harness/interface.hpp"
#include "callsim/cosim/harness/rtl_stop.hpp"
#include "callsim/cosim/rtl_build.hpp"
#include "callsim/toolchain/support/files.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <set>

namespace callsim::cosim {
namespace {

class LoadedInstance;
std::set<const LoadedInstance*> counting_instances;

class LoadedInstance final : public Instance {
public:
    LoadedInstance(const RtlLibrary& library, const RtlShape& shape, const char* name, Wires& wires)
        : library_{library}, scope_{fmt::format("{}.{}", name, shape.top)}, wires_{wires} {
        if (const StopReport* stop = library_.create(name, &model_)) {
            throw InputError{fmt::format("callsim: error: the RTL cannot start: {}", stop->detail)};
        }
        std::size_t port = 0;
        wires_.for_each([&](const auto& wire) {
            is_output_[port++] = std::string_view{wire.basename()}.ends_with("_o");
        });
        if (shape.counts_lines) {
            counting_instances.insert(this);
        }
    }

    ~LoadedInstance() override {
        counting_instances.erase(this);
        library_.destroy(model_);
    }
    LoadedInstance(const LoadedInstance&) = delete;
    LoadedInstance& operator=(const LoadedInstance&) = delete;

    void evaluate() override {
        std::size_t port = 0;
        wires_.for_each([&](const auto& wire) { ports_[port++] = wire.read(); });
        const std::uint64_t time = sc_core::sc_time_stamp().value();
        if (const StopReport* stop = library_.evaluate(model_, time, ports_.data())) {
            throw RtlStop{name_for_user(stop->file), stop->line, stop->what, stop->detail};
        }
        port = 0;
        wires_.for_each([&]<typename Value>(Wire<Value>& wire) {
            if (is_output_[port]) {
                wire.write(static_cast<Value>(ports_[port]));
            }
            ++port;
        });
    }

    /// The user's flags may have named another top module than the caller expects.
    [[nodiscard]] std::vector<InnerSignal> signals_in(const std::string& /*top*/) const override {
        Members members;
        for (const Member* member = library_.members(model_); member->path != nullptr; ++member) {
            members[member->path] = {static_cast<const std::byte*>(member->place), member->size};
        }
        return inner_signals(scope_, members, library_.vpi);
    }

    [[nodiscard]] std::string line_counts() const {
        const ScratchFolder folder;
        library_.write_coverage(model_, (folder / "coverage.dat").c_str());
        return read_file(folder / "coverage.dat");
    }

private:
    static constexpr std::size_t port_count =
        std::tuple_size_v<decltype(regstack::pins_of(std::declval<Wires&>()))>;

    const RtlLibrary& library_;
    std::string scope_;
    Wires& wires_;
    void* model_ = nullptr;
    std::array<std::uint64_t, port_count> ports_{};
    std::array<bool, port_count> is_output_{};
};

std::string top_named_in(const std::vector<std::string>& flags, std::string top) {
    for (std::size_t at = 1; at < flags.size(); ++at) {
        const std::string_view flag = flags[at - 1];
        if (flag.ends_with("-top-module") || flag == "--top" || flag == "-top") {
            top = flags[at];
        }
    }
    return top;
}

} // namespace

Variant loaded_variant(const RtlChoice& choice, regstack::Design design, unsigned depth,
                       bool counts_lines) {
    const std::string top = module_name(design);
    const RtlShape shape{top_named_in(choice.flags, top), depth, counts_lines};
    const std::filesystem::path file = library_for(source_of(choice, top), shape);
    // Never closed, since modules may outlive other statics.
    void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    const auto* library =
        static_cast<const RtlLibrary*>(handle != nullptr ? dlsym(handle, "callsim_rtl") : nullptr);
    if (library == nullptr) {
        throw InputError{fmt::format("{}: error: cannot load this model ({}); delete the folder to "
                                     "have it built again",
                                     file.parent_path().string(), dlerror())};
    }
    return {depth, counts_lines,
            [library, shape](const char* name, Wires& wires) {
                return std::make_unique<LoadedInstance>(*library, shape, name, wires);
            },
            design};
}

std::string loaded_line_counts() {
    std::string counts;
    for (const LoadedInstance* instance : counting_instances) {
        counts += instance->line_counts();
    }
    return counts;
}

} // namespace callsim::cosim
