#include "callsim/testing/catch.hpp"
#include "callsim/toolchain/assembler/expression.hpp"

using namespace callsim::assembler;

namespace {

constexpr BinaryOperator usual_operators[] = {{"+", Arithmetic::add, 1},
                                              {"-", Arithmetic::subtract, 1},
                                              {"*", Arithmetic::multiply, 2},
                                              {"/", Arithmetic::divide, 2}};

/// A language unlike MACRO-11: decimal, 32 bits wide, with precedence.
class Calculator : public ExpressionParser {
public:
    Calculator(Scanner& scanner, Diagnostics& diagnostics)
        : ExpressionParser{scanner, diagnostics, usual_operators, 32} {}

private:
    Value parse_term() override {
        const std::size_t column = scanner_.column();
        return number(scanner_.take_while(is_digit), 10, column);
    }
};

std::int64_t evaluate(std::string_view text) {
    const SourceFiles files{callsim::read_file};
    const SourceLine line;
    Diagnostics diagnostics{files, line};
    Scanner scanner{text, '#'};
    return Calculator{scanner, diagnostics}.expression().number;
}

} // namespace

TEST_CASE("a language chooses its operators' precedence") {
    CHECK(evaluate("1 + 2*3 - 4") == 3);
    CHECK(evaluate("10 - 4 - 3") == 3);
    CHECK(evaluate("24/4/2 # a comment") == 3);
}

TEST_CASE("a language chooses its word size") {
    CHECK(evaluate("2147483647 + 1") == -2147483648);
    CHECK(evaluate("2147483648 * 2147483648") == 0);
    CHECK(evaluate("2147483648 / 4294967295") == -2147483648);
    CHECK_THROWS_WITH(evaluate("4294967296"), Catch::Contains("32 bits"));
}
