#include "callsim/toolchain/pdp11/assembler.hpp"

#include "callsim/toolchain/pdp11/statement.hpp"

#include <fmt/format.h>

namespace callsim::pdp11 {
namespace {

std::string octal_word(std::uint64_t value) {
    return fmt::format("{:06o}", value);
}

/// Whole words as words, and a byte on its own as a byte.
std::string octal_code(std::uint64_t address, std::span<const std::uint8_t> bytes) {
    std::string text;
    for (std::size_t i = 0; i < bytes.size();) {
        const bool is_word = (address + i) % 2 == 0 && i + 1 < bytes.size();
        text += i == 0 ? "" : " ";
        text +=
            is_word ? octal_word(bytes[i] | bytes[i + 1] << 8) : fmt::format("{:03o}", bytes[i]);
        i += is_word ? 2 : 1;
    }
    return text;
}

void run_pass(assembler::Pass& pass) {
    macro11::Context context{pass};
    pass.read_statements(
        [&](const assembler::SourceLine& line) { macro11::assemble_line(context, line.text); });
}

const assembler::Language macro11_language{
    .machine = "pdp11",
    .memory = {.origin = 01000, .alignment = 2, .size = 0200000},
    .listing = {.number = octal_word, .code = octal_code, .bytes_per_row = 6, .code_width = 21},
    .run = run_pass,
};

} // namespace

Translation assemble(const std::filesystem::path& path, const FileReader& read) {
    return assembler::translate(macro11_language, path, read);
}

} // namespace callsim::pdp11
