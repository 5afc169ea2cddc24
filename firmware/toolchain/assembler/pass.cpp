#include "callsim/toolchain/assembler/pass.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::assembler {
namespace {

std::string quote_symbol(std::string_view name) {
    return quote(name.substr(0, name.find(' ')));
}

Translation finish(Pass& pass, const Language& language, const SourceFiles& files) {
    pass.diagnostics.throw_errors();
    Image image = std::move(pass.image);
    if (image.segments.empty()) {
        throw InputError{files.names().front() + ": error: the program has no code and no data"};
    }
    image.machine = language.machine;
    image.symbols = pass.symbols.for_image();
    image.files = files.names();
    std::string listing = pass.listing.format(language.listing, image);
    return {std::move(image), std::move(listing), pass.diagnostics.warnings()};
}

InputError unsettled(const Symbols& last, const Symbols& before, const SourceFiles& files) {
    const std::optional<std::string> name = last.first_difference(before);
    Place place{0, 1};
    if (name) {
        place = (last.find(*name) != nullptr ? last : before).find(*name)->place;
    }
    return InputError{fmt::format(
        "{}:1: error: {} has no settled value after the limit of {} passes; it depends on itself, "
        "or on too long a chain of later definitions",
        files.describe(place), name ? quote_symbol(*name) : "a section's address", limits::passes)};
}

} // namespace

Translation translate(const Language& language, const std::filesystem::path& path,
                      const FileReader& read) {
    SourceFiles files{read};
    files.open(path);
    std::unique_ptr<Pass::Findings> earlier;
    for (unsigned count = 1;; ++count) {
        Pass pass{language, files, earlier.get()};
        language.run(pass);
        std::vector<std::uint64_t> bases = pass.sections.place();
        if (earlier && bases == earlier->bases && pass.symbols == earlier->symbols) {
            return finish(pass, language, files);
        }
        if (earlier && count == limits::passes) {
            throw unsettled(pass.symbols, earlier->symbols, files);
        }
        earlier = std::make_unique<Pass::Findings>(
            Pass::Findings{std::move(pass.symbols), std::move(bases)});
    }
}

Pass::Pass(const Language& language, SourceFiles& files, const Findings* earlier)
    : source{files}, diagnostics{files, source.line()},
      sections{language.memory, earlier != nullptr ? earlier->bases : std::vector<std::uint64_t>{}},
      language_{language}, files_{files}, earlier_{earlier} {}

void Pass::read_statements(const std::function<void(const SourceLine&)>& statement) {
    try {
        read_until_end(statement);
    } catch (const FatalError& error) {
        diagnostics.set_decisive(true);
        diagnostics.error(error.column, error.what());
        diagnostics.throw_errors();
    }
    if (conditions.depth() > 0) {
        source.point_at(conditions.innermost());
        diagnostics.set_decisive(true);
        diagnostics.error(1, "this conditional block is never closed");
    }
}

void Pass::read_until_end(const std::function<void(const SourceLine&)>& statement) {
    std::size_t failures = 0;
    while (source.advance()) {
        listing.add_line(source.line());
        diagnostics.set_decisive(false);
        try {
            statement(source.line());
        } catch (const FatalError&) {
            throw;
        } catch (const SyntaxError& error) {
            diagnostics.error(error.column, error.what());
            ++failures;
        }
        if (failures >= limits::syntax_errors || diagnostics.errors_met() >= limits::all_errors) {
            diagnostics.throw_errors();
        }
    }
}

bool Pass::take_next_line() {
    if (!source.advance_within()) {
        return false;
    }
    listing.add_line(source.line());
    return true;
}

std::optional<Value> Pass::look_up(const std::string& name, std::size_t column) {
    if (const Symbol* symbol = symbols.find(name)) {
        return symbol->value;
    }
    const Symbol* later = earlier_ != nullptr ? earlier_->symbols.find(name) : nullptr;
    if (later == nullptr) {
        return std::nullopt;
    }
    if (!later->value.is_known) {
        diagnostics.last_resort(column, quote_symbol(name) + " is defined in terms of itself");
    }
    return later->value;
}

void Pass::report_undefined(const std::string& name, std::size_t column, std::string_view message) {
    if (!is_first()) {
        diagnostics.undefined(name, column, message);
    }
}

void Pass::define(const std::string& name, const Value& value, SymbolKind kind,
                  std::size_t column) {
    if (const Symbol* clash = symbols.define(name, {value, kind, source.line().place})) {
        diagnostics.error(column, fmt::format("{} is already defined at {}", quote_symbol(name),
                                              files_.describe(clash->place)));
    }
    listing.show_value(value.number);
}

void Pass::emit(std::span<const std::uint8_t> bytes) {
    if (bytes.empty()) {
        return;
    }
    const std::uint64_t address = sections.address();
    reserve(bytes.size());
    listing.show_code(address, bytes);

    std::vector<Image::Segment>& segments = image.segments;
    if (segments.empty() || segments.back().address + segments.back().bytes.size() != address) {
        segments.push_back({address, {}});
    }
    segments.back().bytes.insert(segments.back().bytes.end(), bytes.begin(), bytes.end());

    const Place place = source.line().call.value_or(source.line().place);
    std::vector<Image::Line>& lines = image.lines;
    if (lines.empty() || lines.back().address + lines.back().size != address ||
        Place{lines.back().file, lines.back().number} != place) {
        lines.push_back({address, 0, place.file, place.line});
    }
    lines.back().size += bytes.size();
}

void Pass::reserve(std::uint64_t bytes) {
    const std::uint64_t size = language_.memory.size;
    const std::uint64_t start = sections.address();
    sections.advance(bytes);
    if (start <= size && start + bytes > size) {
        diagnostics.set_decisive(true);
        diagnostics.error(1, fmt::format("the program runs past the last address, {}",
                                         language_.listing.number(size - 1)));
    }
}

} // namespace callsim::assembler
