#include "random_program.hpp"

#include <fmt/format.h>

#include <map>
#include <random>
#include <vector>

namespace callsim::testing {
namespace {

using Forms = std::vector<std::string_view>;

/// Each capital letter stands for one of its forms. The first two of each are the simplest.
/// A real stays small and no divisor is zero. Only an assignment may let an integer wrap.
const std::map<char, Forms> turbo_grammar = {
    {'W', {"b", "w", "h", "i", "l", "c", "a[b mod 4]"}},
    {'K', {"1", "7", "100", "255", "$7fff", "40000", "1000003", "(-3)", "(-129)"}},
    {'N', {"1", "2", "3", "5", "9", "14"}},
    {'Q',
     {"W", "K", "(W div N)", "(W mod N)", "(W div (-N))", "(W mod (b + 1))", "(W shr N)",
      "(l div (w or 1))", "length(T)", "pos(T, T)", "ord(C)", "trunc(R)", "round(R)"}},
    {'E',
     {"W", "Q", "(E + E)", "(E - E)", "(E * Q)", "(E and E)", "(E or E)", "(E xor E)", "(-E)",
      "(W shl N)", "byte(E)", "shortint(E)", "(not W)"}},
    {'X', {"x", "y"}},
    {'R',
     {"X", "X", "(R + R)", "(R - X)", "(X * X)", "(R / (abs(X) + 1))", "(h / (y * y + 1))",
      "sqrt(abs(X))", "(-R)", "bounded(R * R)"}},
    {'V', {"s", "t"}},
    {'T',
     {"V", "V", "'ab'", "(V + T)", "(V + 'c' + V)", "copy(V, N, N)", "copy(V, h, b)",
      "concat(V, #65, T)", "twice(T)", "(V + chr(b mod 26 + 97))"}},
    {'C',
     {"(W < W)", "(W = Q)", "(W >= K)", "(R < R)", "(V < T)", "(V = T)", "odd(W)", "(C xor C)"}},
    {'S',
     {"W := E", "W := E", "inc(W, Q)", "dec(W)", "X := bounded(R)", "X := bounded(R + h)", "V := T",
      "insert(T, s, N)", "delete(V, N, N)", "str(W:N, V)", "str(X:N:3, s)", "writeln(Q, ' ', C)",
      "z := R; writeln(z, z:12:N)", "writeln(T:N, '|')", "if C then begin S end else begin S end",
      "case W of 0..9, 100: begin S end else S end",
      "for k := 1 to 3 do begin if C then continue; W := E; if C then break end"}},
};

std::string derived(std::string_view form, int depth, std::mt19937& random) {
    std::string text;
    for (const char c : form) {
        const auto found = turbo_grammar.find(c);
        if (found == turbo_grammar.end()) {
            text += c;
            continue;
        }
        const Forms& forms = found->second;
        const bool is_leaf = std::string_view{"WKNXV"}.find(c) != std::string_view::npos;
        text +=
            derived(forms[random() % (depth > 0 || is_leaf ? forms.size() : 2)], depth - 1, random);
    }
    return text;
}

} // namespace

std::string random_turbo_program(unsigned seed) {
    std::mt19937 random{seed};
    std::string text = R"(
var b: byte; w: word; h: shortint; i, k: integer; l: longint; c: cardinal;
    a: array [0..3] of byte; x, y, z: real; s: string; t: string[7];
function bounded(r: real): real; begin while abs(r) > 9 do r := r / 7; bounded := r end;
function twice(u: string): string; begin twice := u + u end;
procedure show; begin
  writeln(b, ' ', w, ' ', h, ' ', i, ' ', l, ' ', c, ' ', a[0], a[1], a[2], a[3], x, y, s, '|', t)
end;
begin
b := 77; w := 50001; h := -9; i := -12345; l := 987654321; c := 3000000019;
x := 3; x := x / 7; y := -5; s := 'callsim'; t := 'ab';
)";
    for (int count = 1; count <= 24; ++count) {
        text += derived(count % 4 == 0 ? "S; show;\n" : "S;\n", 3, random);
    }
    return text + "end.\n";
}

} // namespace callsim::testing
