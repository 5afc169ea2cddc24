#include "callsim/toolchain/assembler/conditions.hpp"

#include "callsim/toolchain/assembler/diagnostics.hpp"
#include "callsim/toolchain/assembler/limits.hpp"

#include <fmt/format.h>

namespace callsim::assembler {

void Conditions::open(Place place) {
    if (blocks_.size() == limits::nesting) {
        throw FatalError{
            fmt::format("conditionals are nested deeper than the limit of {}", limits::nesting)};
    }
    blocks_.push_back({place, std::nullopt, false});
}

void Conditions::decide(bool outcome) {
    blocks_.back().outcome = outcome;
    blocks_.back().is_active = outcome;
}

void Conditions::enter(Part part, std::size_t column) {
    Block& block = current(column);
    block.is_active =
        block.outcome && (part == Part::always || *block.outcome == (part == Part::if_true));
}

void Conditions::close(std::size_t column) {
    current(column);
    blocks_.pop_back();
}

void Conditions::unwind(std::size_t to_depth) {
    blocks_.resize(std::min(to_depth, blocks_.size()));
}

Conditions::Block& Conditions::current(std::size_t column) {
    if (blocks_.empty()) {
        throw SyntaxError{column, "no conditional block is open here"};
    }
    return blocks_.back();
}

} // namespace callsim::assembler
