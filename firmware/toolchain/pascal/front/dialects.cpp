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
    {" unit interface implementation library ", "units of a program's own"},
    {" class object constructor destructor ", "objects and classes"},
    {" try raise except finally ", "exceptions"},
    {" operator ", "operators of a program's own"},
    {" generic specialize ", "generics"},
    {" external assembler interrupt asm ", "assembly language or external routines"},
    {" ** pow ", "power operators, but for ** with the unit math"},
    {" % & ", "binary or octal numbers"},
    {" \" ", "strings in double quotes"},
    {" and_then or_else ", "short-circuit operators of their own"},
    {" absolute ", "absolute variables"},
};

constexpr Feature foreign_names[] = {
    {" string ansistring shortstring copy concat pos delete insert str val upcase lowercase "
     "uppercase inttostr strtoint stringofchar ",
     "strings of varying length"},
    {" widestring unicodestring utf8string widechar pchar ", "wide or C strings"},
    {" setlength ", "dynamic arrays"},
    {" byte word shortint smallint longword cardinal dword int64 qword uint64 uint32 int32 uint8 "
     "uint16 nativeint nativeuint sizeint ",
     "integer types of a fixed size"},
    {" single double extended comp currency variant ", "further real types"},
    {" pointer getmem freemem addr fillchar move sizeof mem port ", "routines on raw memory"},
    {" inc dec ", "increment procedures"},
    {" low high length ", "functions that give an array's bounds"},
    {" include exclude ", "procedures that change a set"},
    {" break continue exit ", "early exits other than goto"},
    {" result ", "implicit result variables"},
    {" random randomize ", "random numbers"},
    {" paramcount paramstr ", "command-line parameters"},
    {" assigned ", "tests for nil other than by comparison"},
    {" bitpacked ", "bit-packed types"},
    {" assert ", "assertions"},
    {" assign assignfile append erase rename seek blockread blockwrite ioresult ",
     "files on a disk; a file variable is held in memory"},
    {" now time date gettickcount gettickcount64 tdatetime ", "clock; callsim counts the cycles"},
    {" initgraph ", "graphics"},
};

std::string_view take_word(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t,"), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(" \t,"));
    text.remove_prefix(word.size());
    return word;
}

void refuse_if_among(std::span<const Feature> features, std::string_view word, Position at) {
    for (const Feature& feature : features) {
        if (feature.words.find(fmt::format(" {} ", word)) != std::string_view::npos) {
            refuse_feature(fmt::format("{} ({})", feature.name, quote(word)), at);
        }
    }
}

} // namespace

Dialect::Dialect(Family family, bool is_chosen)
    : defined{"fpc", "unix", "linux"}, family_{family}, is_chosen_{is_chosen} {}

void Dialect::require(std::string_view feature, Position at) {
    if (family_ == Family::iso) {
        throw CompileError{at,
                           fmt::format("standard Pascal has no {}; see compiler.dialect", feature)};
    }
    is_plainly_turbo_ = true;
}

void Dialect::obey(std::string_view directive, Position at) {
    const std::string_view name = take_word(directive);
    const std::string_view argument = take_word(directive);
    if (name == "mode") {
        set_mode(argument, at);
    } else if (name == "define") {
        defined.emplace(argument);
    } else if (name == "undef") {
        defined.erase(std::string{argument});
    } else if (name == "i" || name == "include" || name == "l" || name == "macro") {
        if (is_turbo() && argument != "off") {
            refuse_feature("included files, object files or macros", at);
        }
    } else if (argument == "on" || argument == "off") {
        set_switch(name, argument == "on", at);
    } else if (name.size() == 2) { // as in {$R+,Q-}
        set_switch(name.substr(0, 1), name[1] == '+', at);
        for (std::string_view next = argument; next.size() == 2; next = take_word(directive)) {
            set_switch(next.substr(0, 1), next[1] == '+', at);
        }
    }
}

void Dialect::set_mode(std::string_view mode, Position at) {
    if (mode == "iso" || mode == "extendedpascal" || (is_chosen_ && !is_turbo())) {
        return;
    }
    require(fmt::format("mode {}", quote(mode)), at);
    if (mode != "tp" && mode != "fpc" && mode != "objfpc" && mode != "delphi") {
        refuse_feature(fmt::format("mode {}", quote(mode)), at);
    }
    has_mode_ = true;
    is_free_pascal_ = mode.ends_with("fpc");
    is_delphi_ = mode == "delphi";
    integer_bits_ = mode == "objfpc" || is_delphi_ ? 32 : 16;
    has_long_strings_ = has_long_strings_ || is_delphi_;
}

/// Any other switch concerns only the code that a compiler makes.
void Dialect::set_switch(std::string_view name, bool is_on, Position at) {
    if (name == "r" || name == "rangechecks") {
        checks_ranges_ = is_on;
    } else if (name == "q" || name == "overflowchecks") {
        checks_overflow_ = is_on;
    } else if (name == "c" || name == "assertions") {
        checks_assertions_ = is_on;
    } else if (name == "h" || name == "longstrings") {
        has_long_strings_ = is_on;
    } else if ((name == "b" || name == "booleval") && is_on && is_turbo()) {
        refuse_feature("complete evaluation of \"and\" and \"or\"", at);
    }
}

void refuse_feature(std::string_view feature, Position at) {
    throw CompileError{at, fmt::format("this dialect of Pascal has no {}", feature)};
}

void refuse_foreign_syntax(std::string_view token, Position at) {
    refuse_if_among(foreign_syntax, token, at);
}

void refuse_foreign_name(std::string_view name, Position at) {
    refuse_foreign_syntax(name, at);
    refuse_if_among(foreign_names, name, at);
}

} // namespace callsim::pascal
