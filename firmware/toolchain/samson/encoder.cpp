#include "callsim/toolchain/samson/context.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace callsim::samson::sam {
namespace {

using Operands = std::vector<Value>;
using Encodings = std::span<const Encoding>;

/// A mnemonic that stands for one of three, by what its operand is.
struct Generic {
    std::string_view for_cell;
    std::string_view for_label;
    std::string_view for_number;
};

const Generic* find_generic(std::string_view name) {
    static const std::map<std::string_view, Generic> generics = {
        {"LD", {"LDL", "LDG", "LDC"}},     {"ST", {"STL", "STG", "STG"}},
        {"RLD", {"RLDL", "RLDG", "RLDC"}}, {"RST", {"RSTL", "RSTG", "RSTG"}},
        {"ALD", {"ALDL", "ALDG", "ALDC"}}, {"AST", {"ASTL", "ASTG", "ASTG"}},
        {"LEA", {"LEAL", "ALDC", "ALDC"}}, {"ARRAY", {"ALDL", "ALDC", "ALDC"}},
    };
    const auto found = generics.find(name);
    return found == generics.end() ? nullptr : &found->second;
}

/// SAMSON's own names. One without `operands` takes them from the source.
struct CyrillicName {
    std::string_view latin;
    std::optional<Operands> operands{};
};

const CyrillicName* find_cyrillic(std::string_view name) {
    static const std::map<std::string_view, CyrillicName> names = {
        {"ч", {"LD"}},    {"ч0", {"LDC", Operands{{0}}}}, {"ча", {"ARRAY"}},
        {"п", {"ST"}},    {"п@", {"STI", Operands{}}},    {"инд1р", {"IDXR", Operands{{1}, {4}}}},
        {"цк", {"LOOP"}}, {"кц", {"NEXT", Operands{}}},
    };
    const auto found = names.find(name);
    return found == names.end() ? nullptr : &found->second;
}

Encodings encodings_of(std::string_view mnemonic) {
    const auto* first = std::ranges::find(encodings, mnemonic, &Encoding::mnemonic);
    return {first, std::find_if(first, encodings.end(),
                                [&](const Encoding& next) { return next.mnemonic != mnemonic; })};
}

std::size_t count_fields(const Encoding& encoding) {
    return encoding.fields.size() - std::ranges::count(encoding.fields, Field::none);
}

bool fits(Field field, const Value& value) {
    return value.is_known && extract(field, value.number) == value.number &&
           !(value.is_register && field == Field::address);
}

class Encoder {
public:
    Encoder(Context& context, Scanner& scanner)
        : context_{context}, scanner_{scanner}, routine_{context.routine("an instruction")} {}

    void assemble(std::string_view mnemonic, const std::optional<Operands>& given) {
        if (mnemonic == "RLDC" || (mnemonic == "RLD" && is_at_real(scanner_))) {
            encode("RLDC", {{static_cast<std::int64_t>(parse_real(scanner_))}});
        } else if (mnemonic == "CALLI" || mnemonic == "SCALLI") {
            encode(mnemonic, {}).callee = parse_signature(scanner_);
        } else {
            assemble_with(mnemonic, given ? *given : parse_operands());
        }
    }

private:
    [[noreturn]] void fail(const std::string& message) const {
        throw SyntaxError{context_.column, message};
    }

    Operands parse_operands() {
        Operands operands;
        for (bool more = !scanner_.at_end(); more; more = scanner_.accept(',')) {
            operands.push_back(context_.parse_expression(scanner_));
        }
        return operands;
    }

    void assemble_with(std::string_view mnemonic, const Operands& operands) {
        if (const Generic* generic = find_generic(mnemonic)) {
            encode(choose(*generic, mnemonic, operands), operands);
        } else if (mnemonic == "LOOP" || mnemonic == "LOOPD") {
            open_loop(mnemonic, operands);
        } else if (mnemonic == "NEXT" || mnemonic == "NEXTD") {
            require_count(mnemonic, operands, 0, 0);
            close_loop();
        } else if (mnemonic == "CASE") {
            encode(mnemonic, {{static_cast<std::int64_t>(operands.size())}});
            for (const Value& target : operands) {
                encode("JMP", {target});
            }
        } else if (mnemonic == "RET") {
            require_count(mnemonic, operands, 0, 0);
            const std::uint64_t results = pack(routine_.signature.results, result_bits);
            encode(mnemonic, {{static_cast<std::int64_t>(results)}});
        } else {
            encode(mnemonic, operands);
        }
    }

    [[nodiscard]] std::string_view choose(const Generic& generic, std::string_view mnemonic,
                                          const Operands& operands) const {
        require_count(mnemonic, operands, 1, 1);
        const Value& operand = operands.front();
        if (context_.names_outer_cell) {
            fail("this cell is in another procedure's frame; reach it with FRAME, and then LDI");
        }
        if (operand.is_register) {
            return generic.for_cell;
        }
        if (operand.section || !operand.is_known) {
            return generic.for_label;
        }
        if (generic.for_number == "RLDC") {
            fail("a name stands for an integer or an address; a real goes in a .real");
        }
        return generic.for_number;
    }

    void open_loop(std::string_view mnemonic, const Operands& operands) {
        const std::string exit =
            fmt::format("{} loop {}", routine_.name, routine_.statements.size());
        const std::uint64_t body =
            context_.pass.sections.address() + encoding_of(Opcode::loop).length;
        context_.loops.push_back({mnemonic == "LOOPD", body, exit});
        encode(mnemonic, operands.empty() ? Operands{context_.recall(exit)} : operands);
    }

    void close_loop() {
        if (context_.loops.empty()) {
            fail("there is no LOOP for this to end");
        }
        const Context::Loop loop = context_.loops.back();
        context_.loops.pop_back();
        encode(loop.counts_down ? "NEXTD" : "NEXT", {{static_cast<std::int64_t>(loop.body)}});
        context_.remember(loop.exit, context_.pass.sections.location());
    }

    void require_count(std::string_view mnemonic, const Operands& operands, std::size_t least,
                       std::size_t most) const {
        constexpr std::array<std::string_view, 3> counts = {"no operand", "one operand",
                                                            "two operands"};
        if (operands.size() < least || operands.size() > most) {
            fail(fmt::format("{} takes {}", mnemonic, counts[most]));
        }
    }

    /// Emits the shortest encoding that holds the operands.
    Statement& encode(std::string_view mnemonic, Operands operands) {
        const Encodings choices = encodings_of(mnemonic);
        require_count(mnemonic, operands, count_fields(choices.front()),
                      count_fields(choices.back()));
        operands.resize(2);
        const auto found = std::ranges::find_if(choices, [&](const Encoding& choice) {
            return fits(choice.fields[0], operands[0]) && fits(choice.fields[1], operands[1]);
        });
        const Encoding& encoding = found != choices.end() ? *found : choices.back();

        assembler::Pass& pass = context_.pass;
        Statement& statement = routine_.statements.emplace_back(
            Statement{pass.sections.address(),
                      pass.source.line().place,
                      context_.column,
                      {encoding.opcode, {operands[0].number, operands[1].number}}});
        context_.emit(static_cast<std::uint8_t>(encoding.opcode), 1);
        for (std::size_t index = 0; index < operands.size(); ++index) {
            emit_field(encoding.fields[index], operands[index]);
        }
        return statement;
    }

    void emit_field(Field field, const Value& value) {
        context_.emit(value.number, bytes_of(field));
        if (value.is_known && !fits(field, value)) {
            context_.pass.diagnostics.error(
                context_.column,
                value.is_register ? "a cell of a frame has no fixed address"
                                  : fmt::format("{} does not fit the operand, of {} bits {} sign",
                                                value.number, 8 * bytes_of(field),
                                                field == Field::signed_byte ? "with" : "without"));
        }
    }

    Context& context_;
    Scanner& scanner_;
    Routine& routine_;
};

/// SAMSON's listings have a column of remarks, which two blanks or a tab set off.
void skip_remark(Scanner& scanner) {
    scanner.column();
    const std::string_view before = scanner.since(1);
    if (before.ends_with("  ") || before.ends_with('\t')) {
        scanner.take(scanner.rest().size());
    }
}

} // namespace

bool assemble_instruction(Context& context, Scanner& scanner, const std::string& name) {
    if (const CyrillicName* cyrillic = find_cyrillic(name)) {
        Encoder{context, scanner}.assemble(cyrillic->latin, cyrillic->operands);
        skip_remark(scanner);
        return true;
    }
    const std::string mnemonic = upper_case(name);
    if (find_generic(mnemonic) == nullptr && encodings_of(mnemonic).empty()) {
        return false;
    }
    Encoder{context, scanner}.assemble(mnemonic, std::nullopt);
    return true;
}

} // namespace callsim::samson::sam
