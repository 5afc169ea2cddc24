#pragma once

#include "storage.hpp"

#include <random>

namespace callsim::s360 {

/// A case is a copy of this much storage from `work`: registers, a PSW, code and operands.
namespace layout {
inline constexpr Word work = 0x800;
inline constexpr Word psw = work + 0x40;
inline constexpr Word code = work + 0x50;
inline constexpr Word target = work + 0x60;
inline constexpr Word subject = work + 0x70;
inline constexpr Word data = work + 0x100;
inline constexpr Word end = work + 0x300;
} // namespace layout

/// One instruction with an SVC after it and another where it may branch to. It does nothing that
/// System/360 and System/370 define differently.
class RandomCases {
public:
    explicit RandomCases(unsigned seed) : random_{seed} {}

    /// All that Hercules also has, and that need no channel.
    static std::vector<Encoding> instructions();

    Storage make(const Encoding& encoding);

private:
    Word below(Word limit) { return static_cast<Word>(random_() % limit); }
    bool one_in(Word count) { return below(count) == 0; }
    Word value();
    void set(unsigned number, Word value) { storage_.put(layout::work + 4 * number, value); }
    [[nodiscard]] Word get(unsigned number) const {
        return static_cast<Word>(storage_.get(layout::work + 4 * number));
    }

    Word write_instruction(Word address, const Encoding& encoding);
    Word first_address(const Encoding& encoding);
    Half base_for(Word address, unsigned index = 0, unsigned taken = 0);
    void prepare_registers(std::string_view name, unsigned r1, unsigned r2);
    Byte prepare_fields(const Encoding& encoding, Word first, Word& second);
    void pack(Word address, unsigned length, unsigned digits);

    std::mt19937 random_;
    Storage storage_{layout::end};
};

} // namespace callsim::s360
