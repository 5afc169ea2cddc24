#include "callsim/toolchain/pdp11/expressions.hpp"
#include "callsim/toolchain/pdp11/statement.hpp"
#include "callsim/toolchain/pdp11/syntax.hpp"

namespace callsim::pdp11::macro11 {
namespace {

/// An item that is left out of a list is zero.
bool is_omitted(Scanner& scanner) {
    return scanner.at_end() || scanner.peek() == ',';
}

std::uint8_t parse_byte(Context& context, Scanner& scanner) {
    return static_cast<std::uint8_t>(parse_bounded(context, scanner, -0400, 0377, "a byte"));
}

void store_bytes(Context& context, Scanner& scanner) {
    do {
        context.emit_byte(is_omitted(scanner) ? 0 : parse_byte(context, scanner));
    } while (scanner.accept(','));
}

void store_text(Context& context, Scanner& scanner) {
    do {
        if (scanner.accept('<')) {
            context.emit_byte(parse_byte(context, scanner));
            scanner.expect('>');
        } else {
            const std::string_view text = take_delimited(scanner);
            context.pass.emit(std::vector<std::uint8_t>{text.begin(), text.end()});
        }
    } while (!scanner.at_end());
}

void store_ended_text(Context& context, Scanner& scanner) {
    store_text(context, scanner);
    context.emit_byte(0);
}

void store_radix50(Context& context, Scanner& scanner) {
    context.require_even();
    std::vector<unsigned> codes;
    do {
        const std::size_t column = scanner.column();
        if (scanner.accept('<')) {
            codes.push_back(parse_bounded(context, scanner, 0, 047, "a Radix-50 code"));
            scanner.expect('>');
        } else {
            for (const char character : take_delimited(scanner)) {
                codes.push_back(radix50_code(character, column));
            }
        }
    } while (!scanner.at_end());
    for (const Word word : pack_radix50(codes)) {
        context.emit_word(word);
    }
}

template <unsigned unit>
void reserve_block(Context& context, Scanner& scanner) {
    if (unit == 2) {
        context.require_even();
    }
    const std::uint64_t count = scanner.at_end() ? 1 : word_of(parse_number(context, scanner));
    context.pass.listing.show_value(context.pass.sections.address());
    context.pass.reserve(count * unit);
}

template <unsigned parity>
void align_to(Context& context, Scanner& /*scanner*/) {
    context.pass.reserve((context.pass.sections.address() ^ parity) & 1U);
}

constexpr Directive data_table[] = {
    {".WORD", assemble_words},    {".BYTE", store_bytes},    {".ASCII", store_text},
    {".ASCIZ", store_ended_text}, {".RAD50", store_radix50}, {".BLKB", reserve_block<1>},
    {".BLKW", reserve_block<2>},  {".EVEN", align_to<0>},    {".ODD", align_to<1>},
};

} // namespace

void assemble_words(Context& context, Scanner& scanner) {
    context.require_even();
    do {
        context.emit_word(is_omitted(scanner) ? 0 : word_of(parse_number(context, scanner)));
    } while (scanner.accept(','));
}

std::span<const Directive> data_directives() {
    return data_table;
}

} // namespace callsim::pdp11::macro11
