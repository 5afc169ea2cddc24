#include "random_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <vector>

namespace callsim::testing {
namespace {

struct Routine {
    std::string name;
    bool is_function = false;
    std::string parameters{}; ///< after its fuel: v by value, r by reference, f a function
    unsigned floor = 0;       ///< the level of the innermost function around it, or its own
};

/// A variable, or an array of which four cells are used.
struct Data {
    std::string name;
    int low = 0;
    int stride = 0;
};

struct Scope {
    Routine self;
    std::vector<Data> data{};
    std::vector<Routine> routines{};
    unsigned label = 0;
};

/// Every expression lies in -999..999, and every call has less fuel than its caller.
class ProgramWriter {
public:
    explicit ProgramWriter(unsigned seed) : random_{seed} {}

    std::string program() {
        scopes_ = {{{"main"}}};
        return "program random(output);\n" + block() + ".\n";
    }

private:
    int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    std::string fresh(char kind) { return fmt::format("{}{}", kind, ++names_); }
    [[nodiscard]] unsigned floor() const { return scopes_.back().self.floor; }

    /// An operand is written only once, and in sequence, so that a seed gives one program.
    std::string fill(std::string_view form, int depth) {
        std::string text;
        for (const char c : form) {
            text += c == 'E'   ? expression(depth - 1)
                    : c == 'C' ? condition(depth - 1)
                    : c == 'S' ? statement(depth - 1)
                    : c == 'V' ? variable(floor(), depth - 1)
                    : c == 'N' ? std::to_string(1 + below(30))
                               : std::string{c};
        }
        return text;
    }
    std::string any_of(const std::vector<std::string_view>& forms, int depth) {
        return fill(forms[below(forms.size())], depth);
    }

    std::string variable(unsigned lowest_level, int depth) {
        const Scope& scope = scopes_[lowest_level + below(scopes_.size() - lowest_level)];
        const Data& data = scope.data[below(scope.data.size())];
        if (data.stride == 0) {
            return data.name;
        }
        if (depth <= 0 || one_in(2)) {
            return fmt::format("{}[{}]", data.name, data.low + below(4) * data.stride);
        }
        return fmt::format("{}[({}) mod 4 * {} + ({})]", data.name, expression(depth - 1),
                           data.stride, data.low);
    }

    std::string condition(int depth) {
        return depth > 1 && one_in(3)
                   ? any_of({"(C) and (C)", "(C) or (C)", "not (C)", "(C) = (C)"}, depth)
                   : any_of({"E < E", "E >= E", "E <> E", "odd(E)", "(E) mod 3 = 0", "E > N",
                             "N <= E"},
                            depth);
    }

    std::string expression(int depth) {
        if (depth <= 0 || one_in(5)) {
            return variable(0, depth); // Free Pascal fails to link some constant conditions
        }
        if (std::string text = one_in(4) ? call(true, depth) : ""; !text.empty()) {
            return text;
        }
        return any_of({"((E + E) div 2)", "((E - E - E) mod 1000)", "(E * N mod 997)",
                       "(E mod 32 * E div 32)", "(E div (abs(E) mod 9 + 1))", "(E div (-N))",
                       "(E mod (abs(E) + 1))", "(-E)", "(ord(C) * N)",
                       "((E + (E - (E + (E - (E + E))))) div 6)"},
                      depth);
    }

    std::vector<Routine> visible(const auto& is_wanted) {
        std::vector<Routine> found;
        for (const Scope& scope : scopes_) {
            std::ranges::copy_if(scope.routines, std::back_inserter(found), is_wanted);
        }
        return found;
    }

    /// Empty if there is nothing to call.
    std::string call(bool is_function, int depth) {
        const auto plain =
            visible([](const Routine& r) { return r.is_function && r.parameters == "v"; });
        const auto callees = visible([&](const Routine& r) {
            return r.is_function == is_function && (is_function || r.floor == floor()) &&
                   (!plain.empty() || r.parameters.find('f') == std::string::npos);
        });
        if (callees.empty()) {
            return "";
        }
        const Routine& callee = callees[below(callees.size())];
        std::string text = callee.name + (scopes_.size() == 1 ? "(2" : "(fuel - 1");
        for (const char kind : callee.parameters) {
            // Free Pascal takes a function's own name for its result.
            const std::string passed = kind == 'f' ? plain[below(plain.size())].name : "";
            const bool is_open =
                std::ranges::any_of(scopes_, [&](const Scope& s) { return s.self.name == passed; });
            text += ", " + (kind == 'f' ? (is_open ? "twice" : passed)
                                        : fill(kind == 'r' ? "V" : "E", std::min(depth, 2)));
        }
        return text + ")";
    }

    std::string statement(int depth) {
        const int choice = below(12);
        if (std::string text = choice < 3 ? call(false, 2) : ""; !text.empty()) {
            return text;
        }
        if (choice == 3 && floor() == 0) {
            return fill("writeln(E:6)", 3);
        }
        if (const unsigned level = floor() + below(scopes_.size() - floor());
            choice == 4 && level != 0 && scopes_[level].label != 0) {
            return fmt::format("begin if {} then goto {} end", condition(2), scopes_[level].label);
        }
        if (choice == 5 && depth == 2) {
            return any_of({"for i := 1 to 2 do S", "for i := (E) mod 3 downto 1 do S",
                           "begin i := 0; repeat S; i := i + 1 until (i = 2) or (C) end"},
                          depth);
        }
        if (choice < 9 && depth > 0) {
            return any_of({"begin if C then S end", "if C then S else S", "begin S; S end",
                           "case (E) mod 3 of 0: S; 1, 2: S end"},
                          depth);
        }
        return fill(one_in(8) ? "V := N" : "V := E", 3);
    }

    std::string routine() {
        Routine self{fresh('p'), one_in(2)};
        self.floor = self.is_function ? static_cast<unsigned>(scopes_.size()) : floor();
        for (int count = one_in(6) ? below(12) : 1 + below(2); count > 0; --count) {
            self.parameters += one_in(6) ? 'f' : !self.is_function && one_in(3) ? 'r' : 'v';
        }
        scopes_.back().routines.push_back(self);
        Scope scope{self};
        std::string text =
            (self.is_function ? "function " : "procedure ") + self.name + "(fuel: integer";
        for (const char kind : self.parameters) {
            const std::string name = fresh(kind);
            if (kind == 'f') {
                scope.routines.push_back({name, true, "v"});
                text += fmt::format("; function {}(fuel: integer; v: integer): integer", name);
            } else {
                scope.data.push_back({name});
                text += fmt::format("; {}{}: integer", kind == 'r' ? "var " : "", name);
            }
        }
        scopes_.push_back(scope);
        text += (self.is_function ? "): integer;\n" : ");\n") + block() + ";\n";
        scopes_.pop_back();
        return text;
    }

    /// Declares the variables, and gives the statements that set them.
    std::string declare_data(std::string& text) {
        std::string setting;
        text += "var i: integer;";
        for (int count = 1 + below(4), large = 1; count > 0; --count) {
            Data data{fresh('x')};
            if (one_in(2)) {
                data.low = below(9) - 4;
                data.stride = one_in(3) || large-- <= 0 ? 1 : 340 + below(400);
            }
            const std::string bounds =
                fmt::format("array [{}..{}] of ", data.low, data.low + 3 * data.stride);
            text += fmt::format(" {}: {}integer;", data.name, data.stride != 0 ? bounds : "");
            setting += data.stride == 0
                           ? fmt::format("{} := {};\n", data.name, below(1000))
                           : fmt::format("for i := 0 to 3 do {}[i * {} + ({})] := i * {};\n",
                                         data.name, data.stride, data.low, below(300));
            scopes_.back().data.push_back(data);
        }
        return setting;
    }

    std::string block() {
        const bool is_main = scopes_.size() == 1;
        const unsigned label = scopes_.back().label = !is_main && one_in(3) ? ++names_ : 0;
        std::string text = label != 0 ? fmt::format("label {};\n", label) : "";
        const std::string setting = declare_data(text);
        text += is_main ? "\nfunction twice(fuel: integer; v: integer): integer; begin twice := v "
                          "* 2 mod 1000 end;\n"
                        : "\n";
        for (int count = is_main ? 3 : 1 + below(2);
             count > 0 && scopes_.size() < 7 && routines_ < 9; --count) {
            if (is_main || !one_in(4)) {
                ++routines_;
                text += routine();
            }
        }
        text += "begin\n" + setting + (is_main ? "begin\n" : "if fuel >= 0 then begin\n");
        for (int count = is_main ? 4 : 1 + below(3); count > 0; --count) {
            text += (is_main ? call(false, 1) : "") + ";\n";
            text += statement(2) + ";\n";
        }
        text += label != 0 ? fmt::format("end;\n{}: ;\n", label) : "end;\n";
        for (int count = is_main ? 12 : 0; count > 0; --count) {
            const std::string called = count <= 3 ? call(true, 1) : "";
            text += fmt::format("writeln({});\n", called.empty() ? variable(0, 0) : called);
        }
        if (const Routine& self = scopes_.back().self; self.is_function) {
            text += self.name + fill(" := (V + V - E) mod 1000\n", 1);
        }
        return text + "end";
    }

    std::mt19937 random_;
    std::vector<Scope> scopes_;
    unsigned names_ = 0;
    unsigned routines_ = 0;
};

} // namespace

std::string random_pascal_program(unsigned seed) {
    return ProgramWriter{seed}.program();
}

} // namespace callsim::testing
