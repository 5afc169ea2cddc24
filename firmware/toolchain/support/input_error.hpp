#pragma once

#include <stdexcept>

namespace callsim {

/// Something that the user gave cannot be used. The message is complete, ready to print, and
/// starts with the place where there is one: "sum.mac:12:17: error: ..." or "a.lda: error: ...".
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace callsim
