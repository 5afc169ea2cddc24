#pragma once

#include "callsim/cpu/s360/isa/instructions.hpp"

#include <map>
#include <optional>

namespace callsim::s360 {

/// The storage that GETMAIN hands out: in doublewords, from the top down.
class FreeStorage {
public:
    FreeStorage(Word start, Word end) : start_{start}, end_{end}, free_{{start, end}} {}

    std::optional<Word> take(Word bytes);
    /// False if some of it was not taken.
    bool give_back(Word address, Word bytes);

private:
    Word start_;
    Word end_;
    std::map<Word, Word> free_; ///< the end of each free block, by its start
};

} // namespace callsim::s360
