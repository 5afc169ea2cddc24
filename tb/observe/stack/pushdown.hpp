#pragma once

#include "callsim/observe/stack/code_path.hpp"
#include "callsim/observe/stack/frame_map.hpp"

namespace callsim::stack {

/// Frames on a stack that grows downwards. The shadow stack tells where each begins, and the code
/// that led there tells what its words are.
class PushdownFrames : public FrameSource {
public:
    void fill(StackView& view) const override;

protected:
    struct Cell {
        Role role;
        std::uint64_t bytes;
        std::string name{};
    };

    /// What lies from the stack pointer upwards when a procedure is entered.
    struct Linkage {
        std::vector<Cell> cells;
        bool is_whole = false; ///< if not, arguments may follow
    };

    PushdownFrames(const Guest& guest, unsigned word_bytes)
        : guest_{guest}, word_bytes_{word_bytes} {}

    [[nodiscard]] const Guest& guest() const { return guest_; }

    /// Call from the constructor: the outermost frame starts here, unless it loads SP. It counts
    /// from stack_base().
    void start_at(Address stack_pointer) { first_stack_pointer_ = stack_pointer; }

    [[nodiscard]] virtual Effect decode(Address address) const = 0;
    [[nodiscard]] virtual Linkage linkage(Address site, Address entry_sp) const = 0;
    [[nodiscard]] virtual Address stack_pointer() const = 0;
    /// Where the stack's segment starts now, on a machine with segments.
    [[nodiscard]] virtual Address stack_base() const { return 0; }
    /// The stack pointer after a control event with a level.
    [[nodiscard]] virtual Address stack_pointer_at(std::uint32_t level) const = 0;
    /// Marks the slots that the machine's registers point to.
    virtual void add_pointers(StackView& view) const = 0;

private:
    struct Body;

    [[nodiscard]] Decoder decoder() const;
    [[nodiscard]] Body body_of(Address entry, Address pc) const;
    [[nodiscard]] std::uint64_t argument_bytes(const CallStack::LiveFrame& callee,
                                               const Body& caller) const;
    [[nodiscard]] std::vector<Cell> cells_above(const CallStack::LiveFrame& callee,
                                                const Body& caller) const;

    Guest guest_;
    unsigned word_bytes_;
    Address first_stack_pointer_ = 0;
};

} // namespace callsim::stack
