#pragma once

#include "callsim/study/study.hpp"

namespace callsim::study {

/// A point's row: what it ran and chose, and then its result.
Json row_of(const Point& point, const Json& result);

/// The chosen columns that take more than one value.
Json axes_of(const Json& rows);

/// One line a row, under the columns of all. Text that a spreadsheet would take for a formula
/// starts with an apostrophe.
std::string csv_of(const Json& rows);

/// What results.json holds.
Json document_of(const Study& study, Json rows);

/// The HTML report of that document.
std::string report_of(const Study& study, Json document, const std::string& command);

/// The columns that the study's chart names and no row has.
std::vector<std::string> unknown_chart_columns(const Study& study, const Json& rows);

} // namespace callsim::study
