#include "callsim/toolchain/s360/usings.hpp"

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace callsim::s360::bal {
namespace {

/// Negative before the base, positive past its last byte, and 0 within reach.
std::int64_t excess_of(std::int64_t displacement) {
    return displacement < 0 ? displacement
                            : std::max<std::int64_t>(displacement - (base_reach - 1), 0);
}

} // namespace

std::optional<std::uint16_t> Usings::resolve(const assembler::Value& address) const {
    std::optional<std::uint16_t> best;
    const auto consider = [&](unsigned number, std::int64_t displacement) {
        if (excess_of(displacement) == 0 && (!best || displacement <= *best % base_reach)) {
            best = static_cast<std::uint16_t>(std::int64_t{number} * base_reach + displacement);
        }
    };
    if (!address.section) {
        consider(0, address.number);
    }
    for (unsigned number = 0; number < bases.size(); ++number) {
        if (const auto& base = bases[number]; base && !base->value.is_known) {
            return 0; // the USING has had its own message
        }
        if (const auto& base = bases[number]; base && base->value.section == address.section) {
            consider(number, address.number - base->value.number);
        }
    }
    return best;
}

std::string Usings::explain(const assembler::Value& address, std::string_view text) const {
    std::vector<std::string> active;
    std::optional<std::int64_t> nearest;
    unsigned nearest_number = 0;
    for (unsigned number = 0; number < bases.size(); ++number) {
        const std::optional<Base>& base = bases[number];
        if (!base) {
            continue;
        }
        active.push_back(
            fmt::format("register {} at {} (line {})", number, base->text, base->line));
        const std::int64_t excess = excess_of(address.number - base->value.number);
        if (base->value.section == address.section &&
            (!nearest || std::abs(excess) <= std::abs(*nearest))) {
            nearest = excess;
            nearest_number = number;
        }
    }
    const auto bytes = [](std::int64_t count) {
        return fmt::format("{} byte{}", count, count == 1 ? "" : "s");
    };
    std::string reason = active.empty() ? "" : "no base lies in its section; ";
    if (nearest) {
        reason = *nearest < 0
                     ? fmt::format("it is {} before the base in register {}; ", bytes(-*nearest),
                                   nearest_number)
                     : fmt::format("it is {} beyond the reach of register {}, at displacement {}; ",
                                   bytes(*nearest), nearest_number, *nearest + base_reach - 1);
    } else if (!address.section) {
        reason =
            fmt::format("it is the number {}, and a displacement is 0 to 4095; ", address.number);
    }
    return fmt::format(
        "no USING covers {}: {}{}{}", quote(text), reason,
        active.empty() ? "no base is active" : "active bases: ", fmt::join(active, ", "));
}

} // namespace callsim::s360::bal
