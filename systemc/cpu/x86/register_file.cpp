#include "callsim/cpu/x86/register_file.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::x86 {
namespace {

constexpr auto names_32 = std::to_array<std::string_view>(
    {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "eip", "eflags"});
constexpr auto names_64 = std::to_array<std::string_view>(
    {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13",
     "r14", "r15", "rip", "rflags"});

constexpr std::pair<bool Flags::*, unsigned> flag_bits[] = {
    {&Flags::carry, 0},     {&Flags::parity, 2},         {&Flags::adjust, 4},
    {&Flags::zero, 6},      {&Flags::sign, 7},           {&Flags::direction, 10},
    {&Flags::overflow, 11}, {&Flags::identification, 21}};

/// Bit 1 is always set, and a user program cannot clear the interrupt flag.
constexpr Word fixed_flags = 0x202;

} // namespace

Word Flags::word() const {
    Word bits = fixed_flags;
    for (const auto& [flag, bit] : flag_bits) {
        bits |= Word{this->*flag} << bit;
    }
    return bits;
}

Flags Flags::from(Word word) {
    Flags flags;
    for (const auto& [flag, bit] : flag_bits) {
        flags.*flag = (word >> bit & 1) != 0;
    }
    return flags;
}

RegisterFile::RegisterFile(const sc_core::sc_module_name& name, Mode mode)
    : sc_module{name}, names_{mode == Mode::x64 ? std::span<const std::string_view>{names_64}
                                                : names_32},
      shown_(names_.size()) {
    for (const std::string_view register_name : names_) {
        probes_.emplace_back(register_name.data(), 8 * bytes_of(mode), "A register");
    }
}

Word RegisterFile::named(std::size_t index) const {
    return index < ip_index() ? values_[index] : index == ip_index() ? ip : flags.word();
}

std::string RegisterFile::show(Cycles now, bool describes) {
    std::string changes;
    for (std::size_t index = 0; index < shown_.size(); ++index) {
        if (const Word value = named(index); std::exchange(shown_[index], value) != value) {
            probes_[index].set(now, value);
            if (describes && index != ip_index()) {
                changes += fmt::format("{}={:X} ", names_[index], value);
            }
        }
    }
    return changes;
}

} // namespace callsim::x86
