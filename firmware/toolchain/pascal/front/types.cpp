#include "callsim/toolchain/pascal/front/types.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::pascal {

bool Signature::matches(const Signature& other) const {
    const auto same = [](const Parameter& a, const Parameter& b) {
        return a.mode == b.mode && are_same(a.type, b.type) &&
               (a.signature == nullptr || a.signature->matches(*b.signature));
    };
    return result == other.result && std::ranges::equal(parameters, other.parameters, same);
}

bool are_same(const Type* a, const Type* b) {
    if (a == b || a == nullptr || b == nullptr || a->kind != b->kind) {
        return a == b;
    }
    const bool is_heap_or_open = a->kind == Type::Kind::dynamic || a->kind == Type::Kind::open;
    return a->is_real() || (is_heap_or_open && are_same(a->element, b->element)) ||
           (((a->is_varying && b->is_varying) || (a->is_sized && b->is_sized)) &&
            a->low == b->low && a->high == b->high);
}

std::int64_t turbo_bytes(const Type& type) {
    std::int64_t bytes = 0;
    switch (type.kind) {
    case Type::Kind::ordinal:
    case Type::Kind::wide:
        for (bytes = 1; bytes < 8; bytes *= 2) {
            const std::int64_t count = std::int64_t{1} << 8 * bytes;
            if (type.low >= (type.low < 0 ? -count / 2 : 0) &&
                type.high < (type.low < 0 ? count / 2 : count)) {
                break;
            }
        }
        return bytes;
    case Type::Kind::array:
        return (type.high - type.low + 1) * turbo_bytes(*type.element);
    case Type::Kind::record:
        for (const auto& [name, field] : type.fields) {
            bytes += turbo_bytes(*field.type);
        }
        return std::max<std::int64_t>(bytes, 1);
    case Type::Kind::set:
        return type.bytes;
    default:
        return 8;
    }
}

std::string describe(const Type& type) {
    if (type.is_varying) {
        return "a string";
    }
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
    case Type::Kind::wide:
        return "an integer";
    case Type::Kind::file:
        return "a file of " + describe(*type.element);
    case Type::Kind::dynamic:
    case Type::Kind::open:
        return "an array of " + describe(*type.element);
    case Type::Kind::routine:
        return "a procedure or function";
    default:
        return "a pointer of an unnamed type";
    }
}

} // namespace callsim::pascal
