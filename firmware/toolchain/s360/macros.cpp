#include "callsim/toolchain/s360/macros.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

/// "KEY=value" gives KEY.
std::string keyword_of(std::string_view operand) {
    Scanner scanner{operand, '\0'};
    const std::string_view name = scanner.take_while(continues_symbol);
    return scanner.rest().starts_with('=') ? upper_case(name) : std::string{};
}

std::string take_variable_name(Scanner& scanner) {
    scanner.expect('&');
    return take_symbol(scanner, "a name after \"&\"");
}

bool is_typed(const std::string& operation, std::string_view stem) {
    return operation.size() == 4 && operation.starts_with(stem) && operation[3] >= 'A' &&
           operation[3] <= 'C';
}

std::shared_ptr<Variable> new_set_symbol(char type, bool is_array) {
    return std::make_shared<Variable>(Variable{
        .initial = type == 'C' ? "" : "0", .is_array = is_array, .is_number = type != 'C'});
}

} // namespace

Statement Macros::next_statement() {
    const std::shared_ptr<Invocation> call = std::exchange(reading_, nullptr);
    assembler::Pass& pass = context_.pass;
    const assembler::SourceStream::Bookmark start = pass.source.bookmark();
    Statement statement = Statement::split(read_card(pass));
    if (statement.name.starts_with('.')) {
        if (!pass.source.line().is_expanded) {
            open_sequence_symbols_.try_emplace(statement.name, start);
        }
        statement.text.replace(0, statement.name.size(), statement.name.size(), ' ');
        statement.name.clear();
    }
    if (statement.is_empty() || direct(statement, call)) {
        return {};
    }
    if (statement.text.find('&') == std::string::npos ||
        (!call && pass.source.line().is_expanded)) {
        return statement;
    }
    const std::string text =
        substitute(context_, call ? call->scope : open_code_, statement.text, call != nullptr);
    if (call) {
        assembler::SourceLine shown = pass.source.line();
        shown.text = text;
        pass.listing.add_line(shown);
    }
    return Statement::split(text);
}

bool Macros::direct(const Statement& statement, const std::shared_ptr<Invocation>& call) {
    const std::string& operation = statement.operation;
    Scope& scope = call ? call->scope : open_code_;
    if (operation == "MACRO") {
        define();
    } else if (is_typed(operation, "LCL") || is_typed(operation, "GBL")) {
        declare(statement, scope);
    } else if (is_typed(operation, "SET")) {
        assign(statement, scope);
    } else if (operation == "MNOTE") {
        note(statement, scope);
    } else if (operation == "ACTR") {
        Scanner scanner = statement.operands();
        (call ? call->branches : open_branches_) =
            Branches{evaluate_number(context_, scope, scanner)};
        expect_operands_end(scanner);
    } else if (operation == "AIF" || operation == "AGO") {
        branch(statement, call);
    } else if (operation == "MEXIT" || operation == "MEND") {
        if (!call) {
            throw SyntaxError{statement.operation_column, operation + " may stand only in a macro"};
        }
        context_.pass.source.leave_expansion();
    } else {
        return operation == "ANOP";
    }
    return true;
}

void Macros::define() {
    assembler::Pass& pass = context_.pass;
    pass.diagnostics.set_decisive(true);
    const assembler::Place start = pass.source.line().place;
    if (pass.source.line().is_expanded) {
        throw assembler::FatalError{"a macro cannot define another"};
    }
    auto definition = std::make_shared<Definition>();
    std::string name;
    while (pass.take_next_line()) {
        const Statement statement = Statement::split(read_card(pass));
        if (statement.is_empty()) {
            continue;
        }
        if (name.empty()) {
            parse_prototype(statement, *definition);
            name = statement.operation;
            continue;
        }
        if (statement.name.starts_with('.') &&
            !definition->sequence_symbols.emplace(statement.name, definition->body->size())
                 .second) {
            throw SyntaxError{1, quote(statement.name) + " is already in this macro"};
        }
        definition->body->push_back({statement.text, pass.source.line().place, std::nullopt});
        if (statement.operation == "MEND") {
            definitions_[name] = std::move(definition);
            return;
        }
    }
    pass.source.point_at(start);
    throw SyntaxError{1, "this MACRO has no MEND"};
}

void Macros::parse_prototype(const Statement& prototype, Definition& definition) {
    if (prototype.operation.empty() ||
        !std::ranges::all_of(prototype.operation, continues_symbol)) {
        throw SyntaxError{prototype.operation_column,
                          "the line after MACRO must name the macro, after a blank"};
    }
    if (Scanner scanner{prototype.name, '\0'}; !scanner.at_end()) {
        definition.name_parameter = take_variable_name(scanner);
    }
    std::unordered_set<std::string> names{definition.name_parameter};
    for (Scanner scanner = prototype.operands(); !scanner.at_end(); scanner.accept(',')) {
        const std::size_t column = scanner.column();
        const std::string name = take_variable_name(scanner);
        if (!names.insert(name).second || names.size() > assembler::limits::macro_parameters + 1) {
            throw SyntaxError{column,
                              fmt::format("a macro has up to {} parameters, each named once",
                                          assembler::limits::macro_parameters)};
        }
        if (scanner.accept('=')) {
            definition.keywords[name] = scanner.take(operand_length(scanner.rest()));
        } else {
            definition.positional.push_back(name);
        }
    }
}

void Macros::declare(const Statement& statement, Scope& scope) {
    Scanner scanner = statement.operands();
    do {
        const std::string name = take_variable_name(scanner);
        const bool is_array = scanner.peek() == '(';
        scanner.take(is_array ? operand_length(scanner.rest()) : 0);
        const std::shared_ptr<Variable> fresh = new_set_symbol(statement.operation[3], is_array);
        scope.variables.try_emplace(name, statement.operation[0] == 'G'
                                              ? globals_.try_emplace(name, fresh).first->second
                                              : fresh);
    } while (scanner.accept(','));
    expect_operands_end(scanner);
}

void Macros::assign(const Statement& statement, Scope& scope) {
    const char type = statement.operation[3];
    Scanner target{statement.name, '\0'};
    const std::string name = take_variable_name(target);
    const bool is_array = target.peek() == '(';
    std::int64_t index = is_array ? evaluate_number(context_, scope, target) : 0;
    expect_operands_end(target);
    Variable& variable =
        *scope.variables.try_emplace(name, new_set_symbol(type, is_array)).first->second;
    if (variable.is_parameter || variable.is_array != is_array) {
        throw SyntaxError{1, fmt::format("&{} {}", name,
                                         variable.is_parameter ? "is a parameter, and cannot be set"
                                         : is_array            ? "takes no subscript"
                                                               : "needs a subscript")};
    }
    Scanner scanner = statement.operands();
    do {
        std::string value = type == 'C' ? evaluate_string(context_, scope, scanner)
                            : type == 'A'
                                ? std::to_string(evaluate_number(context_, scope, scanner))
                            : evaluate_condition(context_, scope, scanner) ? "1"
                                                                           : "0";
        variable.values[index++] = std::move(value);
    } while (is_array && scanner.accept(','));
    expect_operands_end(scanner);
}

/// AIF (a).A,(b).B goes to the first whose condition holds, and AGO (n).A,.B to the nth.
void Macros::branch(const Statement& statement, const std::shared_ptr<Invocation>& call) {
    const Scope& scope = call ? call->scope : open_code_;
    const bool is_conditional = statement.operation == "AIF";
    Scanner scanner = statement.operands();
    std::int64_t choice =
        !is_conditional && scanner.peek() == '(' ? evaluate_number(context_, scope, scanner) : 1;
    do {
        const bool is_taken =
            is_conditional ? evaluate_condition(context_, scope, scanner) : --choice == 0;
        const std::size_t column = scanner.column();
        const std::string target = upper_case(scanner.take(operand_length(scanner.rest())));
        if (call && !call->definition->sequence_symbols.contains(target)) {
            throw SyntaxError{column, quote(target) + " is not a sequence symbol of this macro"};
        }
        if (!is_taken) {
            continue;
        }
        if (Branches& branches = call ? call->branches : open_branches_;
            ++branches.taken > branches.limit) {
            throw assembler::FatalError{
                fmt::format("the {} branches more than the limit of {} times, which ACTR sets",
                            call ? "macro" : "program", branches.limit),
                column};
        }
        if (!call) {
            return branch_in_open_code(target, column);
        }
        context_.pass.source.leave_expansion();
        return run_from(call, call->definition->sequence_symbols.at(target));
    } while (scanner.accept(','));
    expect_operands_end(scanner);
}

void Macros::branch_in_open_code(const std::string& target, std::size_t column) {
    assembler::SourceStream& source = context_.pass.source;
    const assembler::Place start = source.line().place;
    for (bool is_in_macro = false;
         !open_sequence_symbols_.contains(target) && source.advance_within();) {
        const Statement passed = Statement::split(source.line().text);
        if (passed.name.starts_with('.') && !is_in_macro) {
            open_sequence_symbols_.try_emplace(passed.name, source.bookmark());
        }
        is_in_macro = passed.operation == "MACRO" || (is_in_macro && passed.operation != "MEND");
    }
    source.point_at(start);
    const auto found = open_sequence_symbols_.find(target);
    if (found == open_sequence_symbols_.end() || !source.return_to(found->second)) {
        throw assembler::FatalError{quote(target) + " is not a sequence symbol of this file",
                                    column};
    }
}

void Macros::note(const Statement& statement, const Scope& scope) {
    Scanner scanner = statement.operands();
    const bool is_comment = scanner.accept('*') || scanner.peek() == '\'';
    const std::int64_t severity = is_comment ? 0
                                  : scanner.peek() == ','
                                      ? 1
                                      : evaluate_number(context_, scope, scanner);
    scanner.accept(',');
    const std::string message = evaluate_string(context_, scope, scanner);
    if (severity >= 8) {
        context_.pass.diagnostics.error(statement.operation_column, message);
    } else {
        context_.pass.diagnostics.warning(statement.operation_column, message,
                                          severity == 0 ? "note" : "warning");
    }
}

void Macros::run_from(const std::shared_ptr<Invocation>& call, std::size_t line) {
    // The text is left as it is, since a mistake in it must become a message about its statement.
    const auto mark = [this, call](std::string_view text, std::size_t /*round*/) {
        reading_ = call;
        return std::string{text};
    };
    context_.pass.source.expand({.body = call->definition->body,
                                 .substitute = mark,
                                 .argument_count = 0,
                                 .first_line = line});
}

bool Macros::expand(const Statement& statement) {
    const auto found = definitions_.find(statement.operation);
    if (found == definitions_.end()) {
        return false;
    }
    const auto call = std::make_shared<Invocation>(Invocation{found->second});
    const Definition& definition = *call->definition;
    Scope& scope = call->scope;
    scope.positional.push_back(statement.name);
    scope.add_parameter("SYSNDX", fmt::format("{:04}", ++calls_));
    scope.add_parameter("SYSECT", context_.section_name);
    scope.variables["SYSNDX"]->is_parameter = false; // so that a bracket after it is plain text
    for (const auto& [name, initial] : definition.keywords) {
        scope.add_parameter(name, initial);
    }
    for (std::string& operand : split_operands(statement.operand_text())) {
        if (const std::string keyword = keyword_of(operand); keyword.empty()) {
            scope.positional.push_back(std::move(operand));
        } else if (definition.keywords.contains(keyword)) {
            scope.add_parameter(keyword, operand.substr(keyword.size() + 1));
        } else {
            throw SyntaxError{
                statement.operand_start + 1,
                fmt::format("{} has no parameter &{}=", statement.operation, keyword)};
        }
    }
    for (std::size_t index = 0; index < definition.positional.size(); ++index) {
        scope.add_parameter(definition.positional[index],
                            index + 1 < scope.positional.size() ? scope.positional[index + 1] : "");
    }
    if (!definition.name_parameter.empty()) {
        scope.add_parameter(definition.name_parameter, statement.name);
    }
    run_from(call, 0);
    return true;
}

} // namespace callsim::s360::bal
