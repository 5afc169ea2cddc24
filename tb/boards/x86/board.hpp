#pragma once

#include "callsim/boards/x86/linux.hpp"
#include "callsim/cpu/x86/cpu.hpp"

namespace callsim::x86 {

/// The core and RAM, laid out as a Linux process: the program, then its heap, its mappings, and the
/// stack at the top. The console is reached by system calls.
class FlatBoard : public Board {
public:
    static Settings settings();
    static Range stack_area(const Settings& settings);

    FlatBoard(const sc_core::sc_module_name& name, Mode mode, const Settings& settings,
              Terminal& terminal);

    [[nodiscard]] Processor& processor() override { return cpu_; }
    [[nodiscard]] std::uint64_t stack_extent() override { return -cpu_.read_register(sp); }
    [[nodiscard]] Address stack_top() const { return stack_top_; }
    void invoke(const std::filesystem::path& program, const Invocation& invocation) override;
    void prepare_for(const Image& image) override;

private:
    Mode mode_;
    Address ram_start_;
    std::vector<std::string> arguments_{"program"};
    Address stack_top_;
    Linux system_;
    Cpu cpu_;
};

} // namespace callsim::x86
