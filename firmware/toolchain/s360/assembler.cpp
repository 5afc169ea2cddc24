#include "callsim/toolchain/s360/assembler.hpp"

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/s360/job.hpp"
#include "callsim/toolchain/s360/macros.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace bal {
namespace {

[[noreturn]] void refuse_statement(Context& context, const Statement& statement) {
    const std::string hint = "; only a name starts in column 1, and \"*\" there starts a comment";
    if (statement.operation.empty()) {
        throw SyntaxError{1, quote(statement.name) + " has no operation after it" + hint};
    }
    // What it would have defined is now missing too.
    context.pass.diagnostics.set_decisive(true);
    const bool is_misplaced =
        !statement.name.empty() && !std::ranges::all_of(statement.operation, assembler::is_letter);
    throw SyntaxError{statement.operation_column,
                      explain_unknown(statement.operation) +
                          (is_misplaced || statement.operation[0] == '*' ? hint : "")};
}

void run_pass(assembler::Pass& pass) {
    Context context{pass};
    Macros macros{context};
    pass.read_statements([&](const assembler::SourceLine& /*line*/) {
        context.statement_length = 1;
        const Statement statement = macros.next_statement();
        if (!statement.is_empty() && !macros.expand(statement) &&
            !assemble_instruction(context, statement) && !assemble_directive(context, statement) &&
            !expand_system_macro(context, statement)) {
            refuse_statement(context, statement);
        }
    });
    pass.diagnostics.set_decisive(false);
    try {
        context.finish();
    } catch (const SyntaxError& error) {
        pass.diagnostics.error(error.column, error.what());
    }
}

std::string address_text(std::uint64_t value) {
    return fmt::format("{:06X}", value & address_mask);
}

std::string code_text(std::uint64_t /*address*/, std::span<const std::uint8_t> bytes) {
    std::string text;
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        text += fmt::format("{}{:02X}", index != 0 && index % 2 == 0 ? " " : "", bytes[index]);
    }
    return text;
}

} // namespace
} // namespace bal

Translation assemble(const std::filesystem::path& path, const Placement& placement,
                     const FileReader& read) {
    const assembler::Language language{
        .machine = "s360",
        .memory = {.origin = (placement.origin + 7) / 8 * 8, .alignment = 8, .size = placement.end},
        .listing = {bal::address_text, bal::code_text, 8, 19},
        .run = bal::run_pass,
    };
    const std::string bytes = read(path);
    const std::optional<bal::Job> job = bal::read_job(plain_text(bytes, path));
    Translation translation =
        assembler::translate(language, path, [&](const std::filesystem::path& file) {
            return file.lexically_normal() != path.lexically_normal() ? read(file)
                   : job                                              ? job->source
                                                                      : bytes;
        });
    if (job) {
        translation.image.notes.push_back({"job", "ASSIST"});
        for (const std::string& card : job->data) {
            translation.image.notes.push_back({"card", card});
        }
    }
    return translation;
}

} // namespace callsim::s360
