#include "callsim/toolchain/pascal/x86/jumps.hpp"

#include <algorithm>
#include <charconv>

namespace callsim::pascal::x86 {

std::int64_t Jumps::operand_bytes(std::string_view mnemonic, std::string_view text) const {
    const std::int64_t full = std::min<std::int64_t>(word_, 4);
    const auto size_of = [full](std::string_view digits) {
        std::int64_t value = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return value < 128 ? 1 : value <= INT32_MAX ? full : 8;
    };
    const auto has = [text](std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    const std::int64_t index_byte = has("*") || has("sp") || has("r12") ? 1 : 0;
    if (text.find_first_of("GP_") != std::string_view::npos || text.starts_with("heap") ||
        text.starts_with('L')) {
        return full + (word_ == 8 ? 4 : index_byte);
    }
    if (const std::size_t sign = text.find_last_of("+-"); text.ends_with(']')) {
        return (sign != std::string_view::npos ? size_of(text.substr(sign + 1)) : 1) + index_byte;
    }
    if (text.empty() || text[0] > '9') {
        return 0;
    }
    return std::max(size_of(text.substr(text[0] == '-' ? 1 : 0)),
                    mnemonic == "mov" || mnemonic == "enter" ? full : 1);
}

void Jumps::count(std::string_view mnemonic, std::string_view first, std::string_view second) {
    const std::int64_t opcode = mnemonic == "imul" || mnemonic == "movzx" ? 2 : 1;
    const bool is_named = mnemonic == "call" || mnemonic == "jmp";
    bytes_ += (word_ == 8 ? 1 : 0) + opcode + 1 +
              (is_named ? 4 : operand_bytes(mnemonic, first) + operand_bytes(mnemonic, second));
}

void Jumps::define(Label label) {
    labels_[label] = {bytes_, jumps_.size()};
    out_.label(Assembly::name_of(label));
}

/// The 8086 has no near conditional jump, so it skips a JMP on the opposite condition.
void Jumps::jump(std::string_view mnemonic, Label label) {
    static const std::map<std::string_view, std::string_view> opposites = {
        {"je", "jne"}, {"jne", "je"}, {"jl", "jge"}, {"jge", "jl"},
        {"jg", "jle"}, {"jle", "jg"}, {"jo", "jno"}, {"jb", "jae"}};
    const std::string name = Assembly::name_of(label);
    const std::size_t line = out_.instruction(mnemonic, "short " + name);
    if (word_ == 2 && mnemonic != "jmp") {
        out_.instruction(opposites.at(std::exchange(mnemonic, "jmp")), "short $+5");
    }
    out_.instruction(mnemonic, "near " + name);
    jumps_.push_back({line, out_.size(), {bytes_, jumps_.size()}, label});
}

void Jumps::settle() {
    constexpr int rounds = 3;
    constexpr std::int64_t reach = 126;
    constexpr std::int64_t near_bytes = 6;
    std::vector<std::int64_t> before(jumps_.size() + 1);
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < jumps_.size(); ++i) {
            before[i + 1] = before[i] + (jumps_[i].is_short ? 2 : near_bytes);
        }
        const auto address = [&before](Point point) { return point.bytes + before[point.jumps]; };
        for (Jump& each : jumps_) {
            each.is_short = std::abs(address(labels_.at(each.label)) - address(each.at)) <= reach;
        }
    }
    for (const Jump& each : std::exchange(jumps_, {})) {
        out_.choose(each.is_short, each.line, each.end);
    }
    labels_.clear();
}

} // namespace callsim::pascal::x86
