#pragma once

#include "callsim/toolchain/pascal/assembly.hpp"

#include <set>

namespace callsim::pascal::s360 {

inline constexpr std::int64_t base_reach = 4096;

/// Cuts a procedure's code into pages that one base register, r12, can reach with their literals.
/// A jump to another page loads r12 first.
class Pages {
public:
    /// The program's labels are below `labels`.
    Pages(Assembly& out, Label labels) : out_{out}, labels_{labels}, next_name_{2 * labels} {}

    /// At the procedure's label, whose address will be in r12.
    void begin(const Procedure& procedure);
    void end();

    void emit(std::string_view mnemonic, std::string_view operands, std::string_view remark = {});
    /// Leaves room for one operation. It keeps every register but r12, and the condition code.
    void make_room();

    void define(Label label);
    /// `otherwise` is the opposite branch; it is empty for B.
    void jump(std::string_view branch, std::string_view otherwise, Label label);
    /// Works from any page, and from other procedures.
    void jump_far(Label label);

private:
    /// Both forms are written, and one is struck out once the label's page is known.
    struct Jump {
        std::size_t first; ///< the line of the short form; the long one follows
        std::size_t end;
        Label label;
        std::string page;
    };

    void open(std::string name);
    /// The symbol for the start of a label's page.
    [[nodiscard]] std::string base_of(Label label) const;

    Assembly& out_;
    Label labels_;
    Label next_name_;
    std::string page_;
    std::int64_t bytes_ = 0; ///< at most
    std::map<Label, std::string> pages_;
    std::vector<Jump> jumps_;
    bool is_unwind_target_ = false;
};

} // namespace callsim::pascal::s360
