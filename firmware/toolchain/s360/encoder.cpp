#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/s360/expressions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

/// What the first place in the brackets after a displacement is for.
enum class Brackets : std::uint8_t { base, index_and_base, length_and_base };

/// Parses one instruction's operands into its halfwords.
class Encoder {
public:
    Encoder(Context& context, const Statement& statement, unsigned opcode)
        : context_{context}, statement_{statement}, scanner_{statement.operands()}, opcode_{
                                                                                        opcode} {
        context.align(2);
        context.statement_length = length_of(opcode);
        context.define(statement.name, context.location(), context.statement_length, 'I');
    }

    /// An extended branch brings its own first operand.
    void encode(Format format, std::optional<unsigned> mask = {}) {
        switch (format) {
        case Format::r:
            r1_ = next_register();
            break;
        case Format::i:
            set_byte(next_byte());
            break;
        case Format::rr:
            r1_ = mask ? *mask : next_register();
            r2_ = next_register();
            break;
        case Format::rx:
            r1_ = mask ? *mask : next_register();
            r2_ = next_storage(Brackets::index_and_base);
            break;
        case Format::rs:
        case Format::shift:
            r1_ = next_register();
            r2_ = format == Format::rs ? next_register() : 0;
            next_storage(Brackets::base);
            break;
        case Format::s:
        case Format::si:
            next_storage(Brackets::base);
            set_byte(format == Format::si ? next_byte() : 0);
            break;
        case Format::ss:
            set_byte(next_storage(Brackets::length_and_base, 256));
            next_storage(Brackets::base);
            break;
        case Format::ss2:
            r1_ = next_storage(Brackets::length_and_base, 16);
            r2_ = next_storage(Brackets::length_and_base, 16);
            break;
        }
        finish();
    }

    /// The length is a number, or a register in brackets.
    void encode_record(const RecordFunction& record) {
        r1_ = record.function;
        r2_ = next_storage(Brackets::index_and_base);
        unsigned length = record.default_length;
        if (scanner_.accept(',')) {
            const bool is_register =
                scanner_.peek() == '(' &&
                sublist_of(scanner_.rest()) != std::vector{std::string{scanner_.rest()}};
            length = static_cast<unsigned>(
                is_register ? parse_number(context_, scanner_, "a register", 1, 15) * base_reach
                            : parse_number(context_, scanner_, "a length", 0, base_reach - 1));
        }
        halves_.push_back(length);
        finish();
    }

    void finish() {
        expect_operands_end(scanner_);
        Bytes bytes{static_cast<Byte>(opcode_), static_cast<Byte>(r1_ << 4 | r2_)};
        for (const unsigned half : halves_) {
            bytes.insert(bytes.end(), {static_cast<Byte>(half >> 8), static_cast<Byte>(half)});
        }
        bytes.resize(length_of(opcode_));
        context_.emit(bytes);
        check_registers();
    }

private:
    void begin_operand() {
        if (scanner_.at_end() || (operands_++ != 0 && scanner_.rest() == ",")) {
            scanner_.fail(statement_.operation +
                          " needs another operand; a blank ends the operands");
        }
        if (operands_ > 1) {
            scanner_.expect(',');
        }
    }

    unsigned next_register() {
        begin_operand();
        return parse_register(context_, scanner_);
    }
    unsigned next_byte() {
        begin_operand();
        return static_cast<unsigned>(parse_number(context_, scanner_, "an immediate byte", 0, 255));
    }
    void set_byte(unsigned byte) {
        r1_ = byte >> 4;
        r2_ = byte & 15;
    }

    /// Adds the operand's halfword, and returns its index or its length less one.
    unsigned next_storage(Brackets brackets, std::int64_t longest = 0) {
        begin_operand();
        const Expression address = parse_expression(context_, scanner_, true);
        std::optional<std::int64_t> first;
        std::optional<unsigned> base;
        if (scanner_.accept('(')) {
            if (brackets != Brackets::base && scanner_.peek() != ',') {
                first = brackets == Brackets::index_and_base
                            ? parse_register(context_, scanner_)
                            : parse_number(context_, scanner_, "a length", 0, longest);
            }
            if (brackets == Brackets::base || scanner_.accept(',')) {
                base = parse_register(context_, scanner_);
            }
            scanner_.expect(')');
        }
        halves_.push_back(base_and_displacement(context_, address, base));
        if (brackets != Brackets::length_and_base) {
            return static_cast<unsigned>(first.value_or(0));
        }
        if (!first && address.length > longest) {
            context_.pass.diagnostics.error(
                address.column,
                fmt::format("{} has the length {}, and {} takes {} at most", quote(address.text),
                            address.length, statement_.operation, longest));
        }
        return static_cast<unsigned>(
            std::clamp<std::int64_t>(first.value_or(address.length), 1, longest) - 1);
    }

    void check_registers() {
        const std::string& operation = statement_.operation;
        constexpr auto pair_users =
            std::to_array<std::string_view>({"M", "MR", "D", "DR", "SRDL", "SLDL", "SRDA", "SLDA"});
        if (r1_ % 2 != 0 && std::ranges::count(pair_users, operation) != 0) {
            context_.pass.diagnostics.warning(
                statement_.operand_start + 1,
                operation +
                    " needs an even register; this one will raise a specification exception");
        }
        constexpr auto adjusters = std::to_array<std::string_view>(
            {"BCTR", "S", "SH", "SL", "SR", "SLR", "A", "AH", "AR", "L", "LR", "LA"});
        context_.settle_early_using(
            std::ranges::count(adjusters, operation) != 0 ? std::optional{r1_} : std::nullopt);
        const std::optional<Usings::Base>& base = context_.usings.bases[r1_];
        if (const Value next = context_.location();
            operation == "BALR" && r2_ == 0 && base && base->text == "*" &&
            base->value.section == next.section && base->value != next) {
            context_.early_using = {r1_, next.number - base->value.number,
                                    context_.pass.source.line().place};
        }
    }

    Context& context_;
    const Statement& statement_;
    Scanner scanner_;
    unsigned opcode_;
    unsigned operands_ = 0;
    unsigned r1_ = 0;
    unsigned r2_ = 0;
    std::vector<unsigned> halves_;
};

} // namespace

bool assemble_instruction(Context& context, const Statement& statement) {
    const std::string_view operation = statement.operation;
    const bool ends_in_r = operation.ends_with('R');
    const auto* branch = std::ranges::find(
        extended_branches, operation.substr(0, operation.size() - (ends_in_r ? 1 : 0)),
        &ExtendedBranch::mnemonic);
    const auto* record = std::ranges::find(record_functions, operation, &RecordFunction::mnemonic);
    if (const Encoding* encoding = find_encoding(operation)) {
        Encoder{context, statement, encoding->opcode}.encode(encoding->format);
    } else if (branch != extended_branches.end()) {
        const Encoding* plain = find_encoding(ends_in_r ? "BCR" : "BC");
        Encoder{context, statement, plain->opcode}.encode(plain->format, branch->mask);
    } else if (operation == xdump.mnemonic && statement.operand_text().empty()) {
        Encoder{context, statement, dump_registers_opcode}.finish();
    } else if (record != record_functions.end()) {
        Encoder{context, statement, record_opcode}.encode_record(*record);
    } else {
        return false;
    }
    return true;
}

} // namespace callsim::s360::bal
