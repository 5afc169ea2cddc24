#include "callsim/toolchain/s360/job.hpp"

#include "callsim/toolchain/s360/statement.hpp"
#include "callsim/toolchain/support/text.hpp"

namespace callsim::s360::bal {
namespace {

/// A bare source may give its first section the name $JOB.
bool begins_job(std::string_view deck) {
    Statement first;
    while (first.is_empty() && !deck.empty()) {
        first = Statement::split(take_line(deck));
    }
    return first.name.starts_with("//") ||
           (first.name == "$JOB" && first.operation != "CSECT" && first.operation != "START");
}

} // namespace

std::optional<Job> read_job(std::string_view deck) {
    if (!begins_job(deck)) {
        return std::nullopt;
    }
    Job job;
    bool has_ended = false;     // the source
    bool is_for_linker = false; // the cards in hand
    bool may_hold_jcl = false;  // after DD DATA
    while (!deck.empty()) {
        const std::string_view card = take_line(deck);
        const Statement fields = Statement::split(card);
        if (card.starts_with("/*") || (card.starts_with("//") && !may_hold_jcl)) {
            is_for_linker = fields.name.starts_with("//LKED.");
            may_hold_jcl = fields.operation == "DD" && fields.operand_text().starts_with("DATA");
        } else if (fields.name == "$STOP") {
            break;
        } else if (fields.name == "$ENTRY") {
            has_ended = true;
            job.data.clear();
        } else if (!has_ended && fields.name != "$JOB") {
            job.source += card;
            has_ended = fields.operation == "END";
        } else if (has_ended && !is_for_linker) {
            job.data.emplace_back(card);
        }
        job.source += '\n';
    }
    return job;
}

} // namespace callsim::s360::bal
