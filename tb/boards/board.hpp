#pragma once

#include "callsim/boards/invocation.hpp"
#include "callsim/memory/memory_system.hpp"
#include "callsim/sim/probe.hpp"
#include "callsim/sim/processor.hpp"
#include "callsim/sim/settings.hpp"

namespace callsim {

struct Image;

/// What sets one machine's board apart, as far as the common parts go.
struct BoardShape {
    /// A part of memory that the scratchpad can be told to hold, such as "stack".
    struct Area {
        std::string_view name;
        Range (*range)(const Settings&);
    };

    std::uint64_t frequency; ///< the default, in hertz
    Address address_space;   ///< in bytes
    Address ram;             ///< the default, in bytes from address 0
    unsigned bus_width;      ///< in bytes: the processor's widest transfer
    std::span<const Area> areas{};
};

inline constexpr TextSetting region_setting{
    "stats.region", "", "a procedure; the statistics, profile and call trace cover only its calls"};

/// The settings that every board has: time, the memory system and the region of interest.
Settings board_settings(const BoardShape& shape);

/// A processor with its bus, memory and devices. A subclass attaches its initiators, maps its
/// devices, and then calls complete().
class Board : public sc_core::sc_module {
public:
    /// Driven by whoever keeps the call stack.
    Probe procedure{"procedure", Probe::text, "The procedure that runs"};
    Probe call_depth{"call_depth", 32, "The calls that have not yet returned"};

    [[nodiscard]] virtual Processor& processor() = 0;

    /// Called before prepare_for(). Throws SettingError for what the board cannot give a program.
    virtual void invoke(const std::filesystem::path& program, const Invocation& invocation);

    /// Called once an image is in memory, to do what an operating system would before it starts.
    /// Throws SettingError.
    virtual void prepare_for(const Image& /*image*/) {}

    /// Prints what the console holds back. Simulation::run calls it when it returns.
    virtual void flush_console() {}

    /// 0 for a name that the processor does not have.
    [[nodiscard]] std::uint64_t read_register(std::string_view name);

    /// A number that grows by the bytes that the running stack takes in memory.
    [[nodiscard]] virtual std::uint64_t stack_extent() { return 0; }

    /// Read and write as the processor sees memory, without time or side effect. Each returns how
    /// many bytes it reached.
    std::size_t peek(Address address, std::span<unsigned char> bytes) {
        return memory_.peek(address, bytes);
    }
    std::size_t poke(Address address, std::span<const unsigned char> bytes) {
        return memory_.poke(address, bytes);
    }

    /// Maps a target of your own at free addresses, before the run starts. Throws SettingError if
    /// they are not free, and std::logic_error if the target is of another simulation.
    void attach(tlm::tlm_target_socket<>& device, Range range);

protected:
    Board(const sc_core::sc_module_name& name, const BoardShape& shape, const Settings& settings);

    [[nodiscard]] const RunAhead::Config& clock() const { return clock_; }
    [[nodiscard]] const Target::Timing& device_timing() const { return device_timing_; }

    /// A socket for the processor or one of its spill engines.
    tlm::tlm_target_socket<>& add_initiator(const std::string& name) {
        return memory_.add_initiator(name);
    }
    void map_device(Target& device, Address base) {
        memory_.map_device(device.socket, {base, device.size()});
    }
    void complete() { memory_.complete(); }

    /// A board's run ends when its processor stops.
    void end_of_elaboration() override { processor().pause_kernel_on_stop(); }

private:
    Board(const sc_core::sc_module_name& name, const MemoryConfig& config);

    RunAhead::Config clock_;
    Target::Timing device_timing_;
    MemorySystem memory_;
};

} // namespace callsim
