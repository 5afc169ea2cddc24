#include "callsim/cpu/pdp11/isa/disassembler.hpp"
#include "callsim/observe/stack/pushdown.hpp"

#include <fmt/format.h>

namespace callsim::stack {
namespace {

using pdp11::Format;
using pdp11::Operation;

constexpr auto pdp11_registers =
    std::to_array<std::string_view>({"r0", "r1", "r2", "r3", "r4", "r5", "sp", "pc"});

// Operand fields and whole instructions, in octal.
constexpr unsigned sp_itself = 006;
constexpr unsigned popped = 026;
constexpr unsigned immediate = 027;
constexpr unsigned absolute = 037;
constexpr unsigned pushed = 046;
constexpr unsigned relative = 067;
constexpr pdp11::Word always_branch = 0000400;
constexpr pdp11::Word mov_sp_to_r5 = 0010605;
constexpr unsigned mark_count = 077;

/// An instruction's words, and its operand fields; one that it lacks is `none`.
struct Pdp11Words {
    static constexpr unsigned none = 0100;

    std::array<pdp11::Word, 3> words;
    const pdp11::Instruction& instruction;

    [[nodiscard]] unsigned source() const {
        return instruction.format == Format::source_destination ? words[0] >> 6 & 077U : none;
    }
    [[nodiscard]] unsigned destination() const {
        const Format format = instruction.format;
        const bool has_one = format == Format::source_destination ||
                             format == Format::destination ||
                             format == Format::register_destination;
        return has_one ? words[0] & 077U : none;
    }
    [[nodiscard]] bool is(Operation operation) const { return instruction.operation == operation; }
};

void note_pdp11_flow(Effect& effect, const Pdp11Words& in) {
    using enum Effect::Flow;
    const auto after = [&effect](int bytes) {
        return (effect.address + effect.length + bytes) & 0177777;
    };
    effect.flow = next;
    if (in.is(Operation::branch)) {
        effect.flow = in.instruction.opcode == always_branch ? jump : branch;
        effect.target = after(2 * static_cast<std::int8_t>(in.words[0]));
    } else if (in.is(Operation::sob)) {
        effect.flow = branch;
        effect.target = after(-2 * (in.words[0] & 077));
    } else if (in.is(Operation::jmp)) {
        effect.flow = in.destination() == relative || in.destination() == absolute ? jump : unknown;
        effect.target = in.destination() == relative ? after(in.words[1]) : in.words[1];
    } else if (in.is(Operation::jsr)) {
        effect.flow = call;
        effect.pushed_by_call = 2;
    } else if (in.is(Operation::rts) || in.is(Operation::rti) || in.is(Operation::rtt)) {
        effect.flow = ret;
    } else if (in.is(Operation::halt) || in.is(Operation::mark)) {
        effect.flow = unknown;
    }
}

void note_pdp11_stack(Effect& effect, const Pdp11Words& in) {
    const unsigned source = in.source();
    const unsigned destination = in.destination();
    const bool only_reads = in.is(Operation::tst) || in.is(Operation::cmp) || in.is(Operation::bit);
    (only_reads ? effect.discards : effect.pops) =
        (source == popped ? 2 : 0) + (destination == popped ? 2 : 0);
    if (destination == pushed && source < pdp11::sp_register && in.is(Operation::mov)) {
        effect.pushes = {{Role::saved_register, 2, pdp11_registers.at(source), 1U << source}};
    } else if (destination == pushed) {
        effect.pushes = {{only_reads ? Role::local : Role::temporary, source == pushed ? 4U : 2U}};
    } else if (destination == sp_itself && source == immediate) {
        if (in.is(Operation::mov)) {
            effect.loads_sp = in.words[1];
        } else if (in.is(Operation::add)) {
            effect.discards = in.words[1];
        } else if (in.is(Operation::sub)) {
            effect.pushes = {{Role::local, in.words[1]}};
        }
    } else if (destination < pdp11::sp_register && !only_reads) {
        effect.written = 1U << destination;
        if (source == sp_itself && in.is(Operation::mov)) {
            effect.sets_frame_pointer = 0;
        }
    }
}

class Pdp11Frames final : public PushdownFrames {
public:
    explicit Pdp11Frames(const Guest& run) : PushdownFrames{run, 2} {
        start_at(run.read_register("sp"));
    }

private:
    [[nodiscard]] pdp11::Word word_at(Address address) const {
        return static_cast<pdp11::Word>(guest().peek(address & 0177776, 2).value_or(0));
    }

    [[nodiscard]] Effect decode(Address address) const override {
        const std::array words = {word_at(address), word_at(address + 2), word_at(address + 4)};
        Effect effect{address, 2 * pdp11::disassemble(0, words).words};
        if (const pdp11::Instruction* instruction = pdp11::find_instruction(words[0])) {
            note_pdp11_flow(effect, {words, *instruction});
            note_pdp11_stack(effect, {words, *instruction});
        }
        return effect;
    }

    /// The MARK word at an address with all that it takes off, if there is one.
    [[nodiscard]] std::vector<Cell> marked_cells(Address address) const {
        const pdp11::Instruction* instruction = pdp11::find_instruction(word_at(address));
        if (instruction == nullptr || instruction->operation != Operation::mark) {
            return {};
        }
        const unsigned count = word_at(address) & mark_count;
        std::vector<Cell> cells{{Role::mark, 2, fmt::format("MARK {:o}", count)}};
        cells.push_back({Role::argument, 2 * std::uint64_t{count}});
        cells.push_back({Role::saved_register, 2, "r5"});
        return cells;
    }

    [[nodiscard]] Linkage linkage(Address site, Address entry_sp) const override {
        const unsigned link = pdp11::source_register(word_at(site));
        const bool was_interrupted = link == pdp11::pc_register && word_at(entry_sp) == site;
        if (decode(site).flow != Effect::Flow::call || was_interrupted) {
            return {{{Role::return_address, 2}, {Role::saved_register, 2, "psw"}}, true};
        }
        if (link != pdp11::pc_register) {
            if (std::vector<Cell> cells = marked_cells(entry_sp); link == 5 && !cells.empty()) {
                return {std::move(cells), true};
            }
            return {{{Role::saved_register, 2, std::string{pdp11_registers.at(link)}}}};
        }
        std::vector<Cell> cells =
            word_at(site - 2) == mov_sp_to_r5 ? marked_cells(entry_sp + 2) : std::vector<Cell>{};
        const bool is_marked = !cells.empty();
        cells.insert(cells.begin(), {Role::return_address, 2});
        return {cells, is_marked};
    }

    [[nodiscard]] Address stack_pointer() const override { return guest().read_register("sp"); }

    [[nodiscard]] Address stack_pointer_at(std::uint32_t level) const override {
        return static_cast<pdp11::Word>(-level);
    }

    void add_pointers(StackView& view) const override {
        point_at(view, stack_pointer(), "sp");
        point_at(view, guest().read_register("r5"), "r5");
        add_link_registers(view);
    }

    /// JSR Rn leaves the return address in Rn, from where a later call may have pushed it.
    void add_link_registers(StackView& view) const {
        const std::vector<CallStack::LiveFrame> live = guest().calls.frames(view.frames.size());
        for (std::size_t index = 0; index < live.size(); ++index) {
            const Address site = live[index].site;
            const unsigned link = pdp11::source_register(word_at(site));
            if (view.frames[index].depth != 0 && link != pdp11::pc_register &&
                decode(site).flow == Effect::Flow::call) {
                find_return_address(view, index, pdp11_registers.at(link),
                                    site + decode(site).length);
            }
        }
    }

    void find_return_address(StackView& view, std::size_t index, std::string_view link,
                             Address expected) const {
        Frame& frame = view.frames[index];
        for (std::size_t inner = index + 1; inner-- > 0;) {
            std::vector<Slot>& slots = view.frames[inner].slots;
            // The frame's own last saved register is the caller's, whatever it holds.
            const auto callers = std::find_if(slots.rbegin(), slots.rend(), [&](const Slot& slot) {
                return inner == index && slot.name == link;
            });
            const auto first = callers != slots.rend() ? std::next(callers) : slots.rbegin();
            const auto found = std::find_if(first, slots.rend(), [&](const Slot& slot) {
                return slot.name == link && slot.value == expected;
            });
            if (found != slots.rend()) {
                found->role = inner == index ? Role::return_address : found->role;
                found->name +=
                    inner == index ? "" : fmt::format(", the return address of #{}", frame.depth);
                return;
            }
        }
        frame.slots.insert(
            frame.slots.begin(),
            {Role::return_address, std::string{link}, {}, 2, guest().read_register(link)});
    }
};

} // namespace

std::unique_ptr<FrameSource> pdp11_frames(const Guest& guest) {
    return std::make_unique<Pdp11Frames>(guest);
}

} // namespace callsim::stack
