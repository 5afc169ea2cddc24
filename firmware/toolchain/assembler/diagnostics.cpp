#include "callsim/toolchain/assembler/diagnostics.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::assembler {

void Diagnostics::error(std::size_t column, std::string_view message) {
    add(column, message, false);
}

void Diagnostics::undefined(const std::string& name, std::size_t column, std::string_view message) {
    if (undefined_names_.insert(name).second || is_decisive_) {
        add(column, message, true);
    } else {
        ++errors_met_;
    }
}

void Diagnostics::last_resort(std::size_t column, std::string_view message) {
    if (last_resort_.empty()) {
        last_resort_ = compose(column, "error", message);
    }
}

void Diagnostics::warning(std::size_t column, std::string_view message, std::string_view kind) {
    if (given_warnings_.insert(fmt::format("{} {}", line_key(), message)).second) {
        warnings_.push_back(compose(column, kind, message));
    }
}

void Diagnostics::throw_errors() const {
    std::string report;
    for (std::size_t i = 0; i < std::min(errors_.size(), limits::reported_errors); ++i) {
        report += (i == 0 ? "" : "\n") + errors_[i].text;
    }
    if (errors_.size() > limits::reported_errors) {
        report += fmt::format("\n{}: note: only the first {} errors are shown",
                              files_.names().front(), limits::reported_errors);
    }
    if (!report.empty() || !last_resort_.empty()) {
        throw InputError{report.empty() ? last_resort_ : report};
    }
}

void Diagnostics::add(std::size_t column, std::string_view message, bool is_undefined) {
    ++errors_met_;
    if (is_closed_ || !lines_with_errors_.insert(line_key()).second) {
        return;
    }
    if (is_decisive_) {
        // The text that is lost with this statement may have defined them.
        std::erase_if(errors_, [](const Error& earlier) { return earlier.is_undefined; });
        is_closed_ = true;
    }
    errors_.push_back({compose(column, "error", message), is_undefined});
}

std::uint64_t Diagnostics::line_key() const {
    return std::uint64_t{line_.place.file} << 32 | line_.place.line;
}

std::string Diagnostics::compose(std::size_t column, std::string_view kind,
                                 std::string_view message) const {
    std::string text =
        fmt::format("{}:{}: {}: {}", files_.describe(line_.place), column, kind, message);
    if (line_.call && *line_.call != line_.place) {
        text += fmt::format(" (in a macro called at {})", files_.describe(*line_.call));
    }
    return text;
}

} // namespace callsim::assembler
