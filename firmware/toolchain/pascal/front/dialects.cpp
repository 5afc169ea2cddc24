#include "callsim/toolchain/pascal/front/dialects.hpp"

#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <span>

namespace callsim::pascal {
namespace {

struct Feature {
    std::string_view words; ///< each between spaces
    std::string_view name;
};

constexpr Feature foreign_syntax[] = {
    {" uses unit interface implementation library ", "units"},
    {" class object constructor destructor ", "objects and classes"},
    {" try raise except finally ", "exceptions"},
    {" operator overload ", "overloading"},
    {" generic specialize ", "generics"},
    {" inline cdecl stdcall register external assembler ", "procedure directives"},
    {" asm ", "inline assembly"},
    {" xor shl shr ", "bitwise operators"},
    {" += -= *= /= ", "compound assignments"},
    {" ** pow ", "power operators"},
    {" # ", "character codes in strings"},
    {" $ % & ", "numbers in other bases"},
    {" @ ", "address operators"},
    {" \" ", "strings in double quotes"},
    {" and_then or_else ", "short-circuit operators of their own"},
    {" absolute ", "absolute variables"},
};

constexpr Feature foreign_names[] = {
    {" string ansistring shortstring widestring unicodestring pchar copy concat pos delete insert "
     "str val upcase lowercase uppercase inttostr strtoint stringofchar ",
     "strings of varying length"},
    {" setlength ", "dynamic arrays"},
    {" byte word shortint smallint longword cardinal dword int64 qword uint64 uint32 int32 uint8 "
     "uint16 nativeint nativeuint sizeint ",
     "integer types of a fixed size"},
    {" single double extended comp currency ", "further real types"},
    {" pointer getmem freemem addr fillchar move sizeof ", "untyped pointers and memory routines"},
    {" inc dec ", "increment procedures"},
    {" low high length ", "functions that give an array's bounds"},
    {" include exclude ", "procedures that change a set"},
    {" break continue exit ", "early exits other than goto"},
    {" result ", "implicit result variables"},
    {" random randomize ", "random numbers"},
    {" pi frac int power tan min max ", "further mathematical functions"},
    {" paramcount paramstr ", "command-line parameters"},
    {" assigned ", "tests for nil other than by comparison"},
    {" bitpacked ", "bit-packed types"},
    {" assert ", "assertions"},
};

void refuse_if_among(std::span<const Feature> features, std::string_view word, Position at) {
    for (const Feature& feature : features) {
        if (feature.words.find(fmt::format(" {} ", word)) != std::string_view::npos) {
            refuse_feature(fmt::format("{} ({})", feature.name, quote(word)), at);
        }
    }
}

} // namespace

void refuse_feature(std::string_view feature, Position at) {
    throw CompileError{at, fmt::format("standard Pascal has no {}", feature)};
}

void refuse_foreign_syntax(std::string_view token, Position at) {
    refuse_if_among(foreign_syntax, token, at);
}

void refuse_foreign_name(std::string_view name, Position at) {
    refuse_foreign_syntax(name, at);
    refuse_if_among(foreign_names, name, at);
    if (std::string_view{" text reset rewrite assign close append stderr "}.find(
            fmt::format(" {} ", name)) != std::string_view::npos) {
        throw CompileError{at, "files other than input and output are not supported"};
    }
}

} // namespace callsim::pascal
