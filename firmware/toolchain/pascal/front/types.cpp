#include "callsim/toolchain/pascal/front/types.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal {

bool Signature::matches(const Signature& other) const {
    const auto same = [](const Parameter& a, const Parameter& b) {
        return a.mode == b.mode && a.type == b.type &&
               (a.signature == nullptr || a.signature->matches(*b.signature));
    };
    return result == other.result && std::ranges::equal(parameters, other.parameters, same);
}

std::string describe(const Type& type) {
    if (type.is_string) {
        return fmt::format("a string of {} characters", type.high);
    }
    if (!type.name.empty()) {
        return type.name;
    }
    switch (type.kind) {
    case Type::Kind::ordinal:
        return type.host == &type ? "an enumeration" : describe(*type.host);
    case Type::Kind::array:
        return "an array of an unnamed type";
    case Type::Kind::record:
        return "a record of an unnamed type";
    case Type::Kind::set:
        return type.element == nullptr ? "the empty set" : "a set of " + describe(*type.element);
    default:
        return "a pointer of an unnamed type";
    }
}

} // namespace callsim::pascal
