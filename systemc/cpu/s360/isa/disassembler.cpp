#include "callsim/cpu/s360/isa/disassembler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace callsim::s360 {
namespace {

std::string based_text(Half half) {
    return half >> 12 == 0 ? fmt::format("{}", half)
                           : fmt::format("{}({})", half & 0xFFF, half >> 12);
}

std::string indexed_text(Half half, unsigned index) {
    if (index != 0) {
        return fmt::format("{}({},{})", half & 0xFFF, index, half >> 12);
    }
    return half >> 12 == 0 ? based_text(half) : fmt::format("{}(,{})", half & 0xFFF, half >> 12);
}

std::string field_text(Half half, unsigned length_code) {
    return fmt::format("{}({},{})", half & 0xFFF, length_code + 1, half >> 12);
}

std::string operands_text(Format format, const std::array<Half, 3>& halves) {
    const unsigned byte = halves[0] & 0xFF;
    const unsigned r1 = byte >> 4;
    const unsigned r2 = byte & 15;
    switch (format) {
    case Format::r:
        return fmt::format("{}", r1);
    case Format::i:
        return fmt::format("{}", byte);
    case Format::rr:
        return fmt::format("{},{}", r1, r2);
    case Format::rx:
        return fmt::format("{},{}", r1, indexed_text(halves[1], r2));
    case Format::rs:
        return fmt::format("{},{},{}", r1, r2, based_text(halves[1]));
    case Format::shift:
        return fmt::format("{},{}", r1, based_text(halves[1]));
    case Format::s:
        return based_text(halves[1]);
    case Format::si:
        return fmt::format("{},X'{:02X}'", based_text(halves[1]), byte);
    case Format::ss:
        return field_text(halves[1], byte) + "," + based_text(halves[2]);
    case Format::ss2:
        return field_text(halves[1], r1) + "," + field_text(halves[2], r2);
    }
    return {};
}

} // namespace

std::string disassemble(const std::array<Half, 3>& halves) {
    const unsigned opcode = halves[0] >> 8;
    const unsigned r1 = halves[0] >> 4 & 15;
    const unsigned r2 = halves[0] & 15;
    if (const Encoding* encoding = find_encoding(opcode)) {
        const auto* branch = std::ranges::find(extended_branches, r1, &ExtendedBranch::mask);
        if (branch != extended_branches.end() && encoding->mnemonic == "BC") {
            return fmt::format("{} {}", branch->mnemonic, indexed_text(halves[1], r2));
        }
        if (branch != extended_branches.end() && encoding->mnemonic == "BCR") {
            return fmt::format("{}R {}", branch->mnemonic, r2);
        }
        return fmt::format("{} {}", encoding->mnemonic, operands_text(encoding->format, halves));
    }
    const auto* record = std::ranges::find(record_functions, r1, &RecordFunction::function);
    if (opcode == record_opcode && record != record_functions.end()) {
        return fmt::format("{} {},{}", record->mnemonic, indexed_text(halves[1], r2),
                           based_text(halves[2]));
    }
    if (opcode == dump_registers_opcode) {
        return std::string{xdump.mnemonic};
    }
    return fmt::format("DC X'{:04X}'",
                       fmt::join(halves.begin(), halves.begin() + length_of(opcode) / 2, ""));
}

} // namespace callsim::s360
