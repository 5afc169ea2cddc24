#pragma once

#include "callsim/toolchain/assembler/source_files.hpp"

namespace callsim::assembler {

/// The conditional blocks that are open.
class Conditions {
public:
    enum class Part : std::uint8_t { if_true, if_false, always };

    /// Whether statements are assembled here.
    [[nodiscard]] bool is_active() const { return blocks_.empty() || blocks_.back().is_active; }
    [[nodiscard]] std::size_t depth() const { return blocks_.size(); }
    [[nodiscard]] Place innermost() const { return blocks_.back().place; }

    /// Opens a block that is skipped whole, unless decide() follows.
    void open(Place place);
    void decide(bool outcome);

    // These throw SyntaxError outside any block.
    void enter(Part part, std::size_t column);
    void close(std::size_t column);

    /// Drops the blocks that an early exit from a macro leaves open.
    void unwind(std::size_t to_depth);

private:
    struct Block {
        Place place;
        std::optional<bool> outcome;
        bool is_active;
    };

    Block& current(std::size_t column);

    std::vector<Block> blocks_;
};

} // namespace callsim::assembler
