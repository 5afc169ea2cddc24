// Where variables live. From high addresses to low, a frame holds:
//
//     arguments            the last lowest under `pascal` and `enter`, and otherwise the first;
//                          only those that no register brings
//     static link          not under `enter` and `sysv`
//     return address
//     the caller's BP      <- BP, if the procedure has a frame pointer
//     display              under `enter`
//     locals
//     saved registers
//
// Without a frame pointer, offsets still count from the word under the return address.

#include "callsim/toolchain/pascal/x86/generator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal::x86 {
namespace {

/// ENTER takes its level modulo 32.
constexpr unsigned deepest_display = 31;

using Names = std::string_view;

constexpr auto names_16 = std::to_array<Names>({"ax", "bx", "dx", "cx", "si", "di"});
constexpr auto bytes_16 = std::to_array<Names>({"al", "bl", "dl", "cl"});
constexpr auto names_32 = std::to_array<Names>({"eax", "edx", "ecx", "ebx", "esi", "edi", "ebp"});
constexpr auto bytes_32 = std::to_array<Names>({"al", "dl", "cl", "bl"});
constexpr auto names_64 =
    std::to_array<Names>({"rax", "r11", "r10", "rdi", "rsi", "rdx", "rcx", "r8", "r9", "rbx", "r12",
                          "r13", "r14", "r15", "rbp"});
constexpr auto bytes_64 =
    std::to_array<Names>({"al", "r11b", "r10b", "dil", "sil", "dl", "cl", "r8b", "r9b", "bl",
                          "r12b", "r13b", "r14b", "r15b", "bpl"});

// Microsoft's fastcall takes ECX and EDX; System V takes RDI to R9, and R10 for the static link.
constexpr auto arguments_32 = std::to_array<Register>({2, 1});
constexpr auto arguments_64 = std::to_array<Register>({3, 4, 5, 6, 7, 8});

constexpr std::array all_registers = {Registers{"word",
                                                "ax",
                                                "sp",
                                                "bp",
                                                2,
                                                {.names = names_16,
                                                 .callee_saved = register_range(4, 6),
                                                 .addressing = only(1) | register_range(4, 6),
                                                 .bytes = register_range(0, 4)},
                                                bytes_16},
                                      Registers{"dword",
                                                "eax",
                                                "esp",
                                                "ebp",
                                                1,
                                                {.names = names_32,
                                                 .callee_saved = register_range(3, 7),
                                                 .arguments = arguments_32,
                                                 .frame_pointer = 6,
                                                 .bytes = register_range(0, 4),
                                                 .largest_scale = 8,
                                                 .adds_by_address = true},
                                                bytes_32},
                                      Registers{"qword",
                                                "rax",
                                                "rsp",
                                                "rbp",
                                                5,
                                                {.names = names_64,
                                                 .callee_saved = register_range(9, 15),
                                                 .arguments = arguments_64,
                                                 .link = 2,
                                                 .frame_pointer = 14,
                                                 .largest_scale = 8,
                                                 .adds_by_address = true},
                                                bytes_64}};

} // namespace

const Registers& registers_of(std::int64_t word_bytes) {
    return all_registers.at(static_cast<std::size_t>(word_bytes / 4));
}

/// The 8086 cannot address through SP. Unoptimised System V code has a frame as gcc's has.
bool Generator::always_has_frame_pointer() const {
    return convention_.keeps_frame_pointer || is_8086() || !target.optimizes;
}

void Generator::lay_out_frame() {
    const Procedure& procedure = running();
    if (convention_.has_display && procedure.level > deepest_display) {
        throw CompileError{
            procedure.at,
            fmt::format("ENTER's nesting is limited to {} levels; use cdecl", deepest_display)};
    }
    const std::vector<Variable*>& parameters = procedure.parameters;
    const auto first_pushed =
        parameters.begin() + std::min(std::ssize(parameters), std::ssize(target.rules.arguments));
    std::vector<Variable*> pushed{first_pushed, parameters.end()};
    std::vector<Variable*> locals{parameters.begin(), first_pushed};
    if (procedure.link != nullptr && pushes_link()) {
        procedure.link->offset = 2 * word_;
    } else if (procedure.link != nullptr) {
        locals.push_back(procedure.link);
    }
    locals.insert(locals.end(), procedure.locals.begin(), procedure.locals.end());
    std::erase_if(locals, [this](const Variable* each) { return !is_in_frame(*each); });
    if (!convention_.pushes_first_argument_first) {
        std::ranges::reverse(pushed);
    }
    Frame& frame = frames_[&procedure];
    frame.pushed_words = std::ssize(pushed) + (procedure.has_link && pushes_link() ? 1 : 0);
    place_downwards(pushed, (2 + frame.pushed_words) * word_);
    frame.pushed_words += procedure.extras != nullptr && target.stacks_extras ? 1 : 0;
    const std::int64_t top = has_frame_pointer() ? 0 : word_;
    const std::int64_t display = convention_.has_display ? procedure.level * word_ : 0;
    frame.locals = top - place_downwards(locals, top - display);
    frame.saved = saved_registers();
}

void Generator::describe_frame() {
    std::vector<const Variable*> all{running().parameters.begin(), running().parameters.end()};
    all.insert(all.end(), running().locals.begin(), running().locals.end());
    all.push_back(running().link);
    for (const Variable* variable : all) {
        if (variable != nullptr && is_in_frame(*variable)) {
            out.slot(*variable);
        }
    }
}

} // namespace callsim::pascal::x86
