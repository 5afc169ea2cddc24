#include "callsim/boards/x86/phases.hpp"

#include "callsim/cpu/x86/isa/decoder.hpp"
#include "callsim/loaders/elf_code.hpp"
#include "callsim/toolchain/image/flatten.hpp"

#include <Zydis/Mnemonic.h>

#include <algorithm>
#include <set>

namespace callsim::x86 {
namespace {

enum class Tag : std::uint8_t { body, arguments, linkage, saving, frame, library };
constexpr std::array tag_names = {"", "arguments", "linkage", "saving", "frame", "library"};

constexpr RegisterSet only(unsigned number) {
    return static_cast<RegisterSet>(1U << number);
}

bool is_call(const Instruction& in) {
    return in.op == Op::call || in.op == Op::far_call;
}
bool is_return(const Instruction& in) {
    return in.op == Op::ret || in.op == Op::far_ret;
}
bool ends_block(const Instruction& in) {
    return in.op >= Op::jmp && in.op <= Op::far_ret;
}
bool has_fixed_target(const Instruction& in) {
    return in.op >= Op::jmp && in.op <= Op::call && in.has_immediate;
}
bool is_register(const Operand& operand) {
    return operand.kind == Operand::Kind::general && operand.number < no_register;
}
bool is_on_stack(const Instruction& in, const Operand& operand) {
    return operand.is_memory() && (in.base == sp || in.base == bp) && in.index == no_register;
}
bool moves_stack_pointer(const Instruction& in) {
    return (in.op == Op::add || in.op == Op::sub) && in.operands[0].is(sp) && in.has_immediate;
}

/// It passes a value on, and computes nothing.
bool is_plain_move(const Instruction& in) {
    const Operand& target = in.operands[0];
    if (in.op == Op::sse) {
        return in.mnemonic == ZYDIS_MNEMONIC_MOVSD || in.mnemonic == ZYDIS_MNEMONIC_MOVSS ||
               in.mnemonic == ZYDIS_MNEMONIC_MOVAPD || in.mnemonic == ZYDIS_MNEMONIC_MOVAPS;
    }
    return in.op == Op::mov || in.op == Op::movzx || in.op == Op::movsx ||
           (in.op == Op::lea && (in.base == no_register || is_on_stack(in, in.operands[1]))) ||
           (in.op == Op::bit_xor && is_register(target) &&
            in.operands[1].is(Register{target.number}));
}

/// What is known of the whole program.
struct Survey {
    Mode mode;
    loaders::ElfCode file;
    std::map<Word, bool> entries{}; ///< whether each procedure is the program's own

    /// System V's: those that a procedure must keep, and those that may hold arguments.
    RegisterSet kept = only(bx) | only(bp) | (mode == Mode::x64 ? 0xF000 : only(si) | only(di));
    RegisterSet passing = only(ax) | only(cx) | only(dx) |
                          (mode == Mode::x64 ? only(si) | only(di) | only(8) | only(9) : 0);

    [[nodiscard]] bool is_library(Word entry) const {
        const auto found = entries.find(entry);
        return found != entries.end() && !found->second;
    }
};

/// Tags the instructions of one procedure, a run of straight code at a time.
class Tagger {
public:
    Tagger(const Survey& survey, std::span<const Instruction> code)
        : survey_{survey}, code_{code}, tags_(code.size(), Tag::body) {
        std::set<Word> targets;
        for (const Instruction& in : code) {
            if (has_fixed_target(in)) {
                targets.insert(in.immediate);
            }
        }
        for (std::size_t at = 0, first = 0; at < code.size(); ++at) {
            if (at + 1 == code.size() || ends_block(code[at]) ||
                targets.contains(code[at].next())) {
                blocks_.push_back({std::exchange(first, at + 1), at});
            }
        }
    }

    std::vector<Tag> tag() {
        for (const Block block : blocks_) {
            tag_prologue(block);
        }
        for (const Block block : blocks_) {
            tag_epilogue(block);
            tag_call(block);
        }
        return std::move(tags_);
    }

private:
    struct Block {
        std::size_t first;
        std::size_t last;
    };

    /// Whether an instruction stores a register for the caller's sake.
    [[nodiscard]] bool saves(std::size_t at, Block block, unsigned number) const {
        if ((survey_.kept & only(number)) == 0) {
            return false;
        }
        const int dwarf_number =
            number == bp && survey_.mode == Mode::x64 ? 6 : static_cast<int>(number);
        const std::optional<bool> before = survey_.file.is_saved(dwarf_number, code_[at].address);
        // A table may tell of several pushes at once, some instructions later.
        return before ? !*before &&
                            survey_.file.is_saved(dwarf_number, code_[block.last].address) == true
                      : ((saved_ | written_) & only(number)) == 0;
    }

    void tag_prologue(Block block) {
        RegisterSet saved_here = 0;
        for (std::size_t at = block.first; at <= block.last; written_ |= code_[at++].written) {
            const Instruction& in = code_[at];
            const Operand& source = in.operands[in.op == Op::push ? 0 : 1];
            const bool stores =
                is_register(source) &&
                (in.op == Op::push || (in.op == Op::mov && is_on_stack(in, in.operands[0])));
            if (in.op == Op::enter || (in.op == Op::mov && in.operands[0].is(bp) && source.is(sp) &&
                                       at != 0 && code_[at - 1].op == Op::push)) {
                has_frame_pointer_ = true;
                tags_[at] = tags_[at - (in.op == Op::enter ? 0 : 1)] = Tag::frame;
            } else if (stores && (saved_here & only(source.number)) == 0 &&
                       saves(at, block, source.number)) {
                saved_here |= only(source.number);
                saved_ |= only(source.number);
                tags_[at] = Tag::saving;
            } else if (in.operands[0].is(sp) &&
                       (in.op == Op::bit_and || (in.op == Op::sub && !has_room_ && !has_called_))) {
                has_room_ = in.op == Op::sub;
                tags_[at] = Tag::frame;
            } else if (block.first == 0 && receives_argument(in)) {
                tags_[at] = Tag::arguments;
            }
            has_called_ = has_called_ || is_call(in);
        }
    }

    /// It moves an argument from the register that it came in to where it will stay.
    [[nodiscard]] bool receives_argument(const Instruction& in) const {
        const Operand& target = in.operands[0];
        const Operand& source = in.operands[1];
        const bool is_kept = is_register(target) && (survey_.kept & only(target.number)) != 0;
        const bool is_passed =
            is_register(source)
                ? (survey_.passing & ~written_ & only(source.number)) != 0
                : is_on_stack(in, source) && static_cast<std::int64_t>(in.displacement) > 0;
        return in.op == Op::mov && is_passed && (is_kept || is_on_stack(in, target));
    }

    [[nodiscard]] bool leaves_by_jump(Block block) const {
        const Instruction& in = code_[block.last];
        if (in.op != Op::jmp || in.has_immediate) {
            return in.op == Op::jmp && in.immediate != code_.front().address &&
                   survey_.entries.contains(in.immediate);
        }
        // A jump through a table follows no pop, and the stub of a library function has no frame.
        return code_.size() <= 2 ||
               (block.last != block.first && (code_[block.last - 1].op == Op::pop ||
                                              moves_stack_pointer(code_[block.last - 1])));
    }

    void tag_epilogue(Block block) {
        if (!is_return(code_[block.last]) && !leaves_by_jump(block)) {
            return;
        }
        tags_[block.last] = Tag::linkage;
        bool has_freed_room = !has_room_;
        for (std::size_t at = block.last; at-- > block.first;) {
            const Instruction& in = code_[at];
            const Operand& target = in.operands[0];
            const bool loads =
                is_register(target) &&
                (in.op == Op::pop || (in.op == Op::mov && is_on_stack(in, in.operands[1]) &&
                                      target.size == bytes_of(survey_.mode) && has_frame_pointer_));
            if (in.op == Op::leave || (in.op == Op::pop && target.is(bp) && has_frame_pointer_) ||
                (target.is(sp) && (in.op == Op::mov || in.op == Op::lea))) {
                has_freed_room = has_freed_room || in.op != Op::pop;
                tags_[at] = Tag::frame;
            } else if (loads && (saved_ & only(target.number)) != 0) {
                tags_[at] = Tag::saving;
            } else if (in.op == Op::pop ||
                       (moves_stack_pointer(in) && !std::exchange(has_freed_room, true))) {
                tags_[at] = Tag::frame;
            }
        }
    }

    void tag_call(Block block) {
        const Instruction& call = code_[block.last];
        if (!is_call(call) && !leaves_by_jump(block)) {
            return;
        }
        const bool is_to_library = call.has_immediate && survey_.is_library(call.immediate);
        const Tag passing = is_to_library ? Tag::library : Tag::arguments;
        tags_[block.last] = is_to_library && is_call(call) ? Tag::library : Tag::linkage;
        // A register that is loaded, and then neither read nor written, can only be for the callee.
        RegisterSet used = call.words_read | call.address_registers;
        unsigned used_vectors = 0;
        for (std::size_t at = block.last; at-- > block.first;) {
            const Instruction& in = code_[at];
            const Operand& target = in.operands[0];
            const bool is_to_vector = target.kind == Operand::Kind::vector;
            const bool is_for_callee =
                is_register(target) ? (survey_.passing & ~used & only(target.number)) != 0
                : is_to_vector      ? (used_vectors >> target.number & 1) == 0
                               : is_on_stack(in, target) && in.base == sp && in.displacement == 0 &&
                                     survey_.mode == Mode::x32;
            if (tags_[at] == Tag::body && (in.op == Op::push || moves_stack_pointer(in) ||
                                           (is_plain_move(in) && is_for_callee))) {
                tags_[at] = passing;
            }
            used |= in.written | in.words_read | in.address_registers;
            for (const Operand& operand : in.operands) {
                used_vectors |= operand.kind == Operand::Kind::vector ? 1U << operand.number : 0;
            }
        }
        if (is_call(call)) {
            tag_removal(block.last + 1, passing);
        }
    }

    /// The caller removes the arguments soon after the call.
    void tag_removal(std::size_t after, Tag tag) {
        for (std::size_t at = after; at < code_.size() && !ends_block(code_[at]); ++at) {
            const Instruction& in = code_[at];
            if (in.op == Op::pop || moves_stack_pointer(in)) {
                tags_[at] = tags_[at] == Tag::body ? tag : tags_[at];
                return;
            }
        }
    }

    const Survey& survey_;
    std::span<const Instruction> code_;
    std::vector<Tag> tags_;
    std::vector<Block> blocks_;
    RegisterSet written_ = 0; ///< by the code at lower addresses
    RegisterSet saved_ = 0;
    bool has_frame_pointer_ = false;
    bool has_room_ = false; ///< it has lowered the stack pointer for its locals
    bool has_called_ = false;
};

/// Decodes from one address up to another. A byte that starts no instruction is passed over.
std::vector<Instruction> code_between(const Image& flat, Mode mode, Word start, Word end) {
    std::vector<Instruction> code;
    const auto after = std::ranges::upper_bound(flat.segments, start, {}, &Image::Segment::address);
    if (after == flat.segments.begin()) {
        return code;
    }
    const Image::Segment& segment = *std::prev(after);
    const Word size = std::min<Word>(end - segment.address, segment.bytes.size());
    for (Word offset = start - segment.address; offset < size;) {
        const auto in =
            decode(mode, segment.address + offset, std::span{segment.bytes}.subspan(offset));
        offset += in && in->length != 0 ? code.emplace_back(*in).length : 1;
    }
    return code;
}

bool has_source_line(const Image& flat, Word start, Word end) {
    const auto after = std::ranges::lower_bound(flat.lines, end, {}, &Image::Line::address);
    return after != flat.lines.begin() &&
           std::prev(after)->address + std::prev(after)->size > start;
}

/// Where each procedure ends, by its start. Calls tell of those that no table does.
std::map<Word, Word> find_procedures(const Image& flat, const Survey& survey) {
    const std::vector<Image::Extent> ranges = survey.file.executable_ranges();
    std::map<Word, Word> known;
    std::set<Word> starts{flat.entry.value_or(0)};
    for (const Image::Extent& procedure : flat.procedures) {
        known[procedure.address] = procedure.address + procedure.size;
        starts.insert(procedure.address);
    }
    for (const auto& [stub, chooser] : survey.file.stubs()) {
        starts.insert(stub);
    }
    for (const Image::Extent& range : ranges) {
        const Word end = range.address + range.size;
        starts.insert(range.address);
        for (Word at = range.address; at < end;) {
            const auto next = known.lower_bound(at);
            const Word gap_end = next != known.end() ? std::min(next->first, end) : end;
            for (const Instruction& in : code_between(flat, survey.mode, at, gap_end)) {
                if (in.op == Op::call && in.has_immediate && in.immediate != in.next()) {
                    starts.insert(in.immediate);
                }
            }
            at = gap_end == end ? end : std::max(next->second, at + 1);
        }
    }
    std::map<Word, Word> ends;
    for (const Image::Extent& range : ranges) {
        const Word end = range.address + range.size;
        for (auto start = starts.lower_bound(range.address); start != starts.end() && *start < end;
             ++start) {
            ends[*start] =
                std::next(start) != starts.end() ? std::min(*std::next(start), end) : end;
        }
    }
    return ends;
}

} // namespace

std::vector<Image::Note> infer_phases(const Image& image, Mode mode) {
    const Image flat = flatten(image);
    Survey survey{mode, loaders::ElfCode{*image.elf_file}};
    const std::map<Word, Word> ends = find_procedures(flat, survey);
    for (const auto& [start, end] : ends) {
        survey.entries[start] = flat.lines.empty() || has_source_line(flat, start, start + 1);
    }
    std::vector<Image::Note> notes;
    for (const auto& [start, end] : ends) {
        const bool is_own = !survey.is_library(start);
        notes.push_back({is_own ? "procedure" : "library", "", start, end - start});
        const auto code =
            is_own ? code_between(flat, mode, start, end) : std::vector<Instruction>{};
        const std::vector<Tag> tags = Tagger{survey, code}.tag();
        for (std::size_t at = 0; at < code.size(); ++at) {
            if (tags[at] != Tag::body) {
                notes.push_back({"phase", tag_names.at(static_cast<std::size_t>(tags[at])),
                                 code[at].address, code[at].length});
            }
        }
    }
    return notes;
}

} // namespace callsim::x86
