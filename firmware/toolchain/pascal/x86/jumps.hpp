#pragma once

#include "callsim/toolchain/pascal/assembly.hpp"

namespace callsim::pascal::x86 {

/// Chooses between short and near jumps within a procedure. Left to itself, nasm takes a number of
/// passes that grows with the program.
class Jumps {
public:
    Jumps(Assembly& out, std::int64_t word_bytes) : out_{out}, word_{word_bytes} {}

    /// Counts the most bytes that any other instruction of ours can take.
    void count(std::string_view mnemonic, std::string_view first, std::string_view second);
    void define(Label label);
    void jump(std::string_view mnemonic, Label label);
    void settle();

private:
    /// A point in the code: the bytes before it without the jumps, and the jumps before it.
    struct Point {
        std::int64_t bytes;
        std::size_t jumps;
    };
    struct Jump {
        std::size_t line; ///< of the short form; the long one follows
        std::size_t end;
        Point at;
        Label label;
        bool is_short = false;
    };

    [[nodiscard]] std::int64_t operand_bytes(std::string_view mnemonic,
                                             std::string_view text) const;

    Assembly& out_;
    std::int64_t word_;
    std::int64_t bytes_ = 0;
    std::map<Label, Point> labels_;
    std::vector<Jump> jumps_;
};

} // namespace callsim::pascal::x86
