#include "callsim/toolchain/nasm/reports.hpp"

#include "callsim/toolchain/nasm/staging.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace callsim::nasm {
namespace {

void skip_blanks(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::string_view take_word(std::string_view& text) {
    skip_blanks(text);
    const std::string_view word = text.substr(0, text.find_first_of(" \t]"));
    text.remove_prefix(word.size());
    skip_blanks(text);
    return word;
}

std::optional<std::uint64_t> number_in(std::string_view word, int radix) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value, radix);
    return error == std::errc{} && end == word.end() ? std::optional{value} : std::nullopt;
}

/// A line of a listing. After its number the columns are fixed: offset, bytes, <depth>, text.
struct Row {
    explicit Row(std::string_view line) {
        skip_blanks(line);
        const std::string_view digits = line.substr(0, line.find(' '));
        number = static_cast<std::uint32_t>(number_in(digits, 10).value_or(0));
        line.remove_prefix(digits.size());
        const auto from = [line](std::size_t column) {
            return line.substr(std::min(column, line.size()));
        };
        offset = number_in(from(1).substr(0, 8), 16);
        text = from(29);
        skip_blanks(text);
        if (text.starts_with('<')) {
            const std::string_view level = take_word(text);
            depth = number_in(level.substr(1, level.size() - 2), 10).value_or(0);
        }
    }

    std::uint32_t number = 0;
    std::optional<std::uint64_t> offset;
    std::uint64_t depth = 0;
    std::string_view text;
};

class LineFinder {
public:
    LineFinder(Image& image, const Map& map) : image_{image}, map_{map} {}

    void read(const Row& row) {
        while (!open_.empty() && open_.back().depth > row.depth) {
            open_.pop_back();
        }
        std::string_view rest = row.text;
        const std::string_view first = take_word(rest);
        if (first == "%line") {
            take_word(rest);
            name_file(row, unquoted(rest));
        } else if (first == ";;;") {
            follow_section(rest);
        }
        if (!open_.empty()) {
            Open& file = open_.back();
            file.line = file.depth == row.depth ? row.number : file.line;
            if (row.offset) {
                add_line(*row.offset, file);
            }
        }
    }

private:
    struct Open {
        std::uint64_t depth;
        std::uint32_t file;
        std::uint32_t line;
    };

    void name_file(const Row& row, const std::string& name) {
        if (name.empty()) {
            return;
        }
        const auto [known, is_new] = indices_.try_emplace(name, image_.files.size());
        if (is_new) {
            image_.files.push_back(name);
        }
        if (!open_.empty() && open_.back().depth == row.depth) {
            open_.pop_back();
        }
        open_.push_back({row.depth, known->second, 0});
    }

    void follow_section(std::string_view statement) {
        const std::string directive = upper_case(take_word(statement));
        if (directive == "[SECTION" || directive == "[SEGMENT") {
            section_ = take_word(statement);
        } else if (directive == "[ABSOLUTE") {
            section_.clear();
        }
    }

    /// A line reaches to its section's end until the next one cuts it short.
    void add_line(std::uint64_t offset, const Open& place) {
        const auto section = map_.sections.find(section_);
        if (section == map_.sections.end() || offset >= section->second.length) {
            return;
        }
        const std::uint64_t address = section->second.start + offset;
        if (const auto last = last_lines_.find(section_); last != last_lines_.end()) {
            Image::Line& previous = image_.lines[last->second];
            if (previous.file == place.file && previous.number == place.line) {
                return;
            }
            previous.size = address - previous.address;
        }
        last_lines_[section_] = image_.lines.size();
        image_.lines.push_back({address, section->second.length - offset, place.file, place.line});
    }

    Image& image_;
    const Map& map_;
    std::string section_ = ".text";
    std::vector<Open> open_;
    std::map<std::string, std::uint32_t> indices_;
    std::map<std::string, std::size_t> last_lines_;
};

} // namespace

Map read_map(std::string_view text, std::uint64_t base) {
    Map map;
    std::string_view part;
    std::string section;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string_view first = take_word(line);
        const std::string_view second = take_word(line);
        const std::optional<std::uint64_t> value = number_in(first, 16);
        if (first == "--") {
            part = second;
        } else if (first == "----") {
            section = take_word(line);
        } else if (part == "Program" && value) {
            map.origin = base + *value;
        } else if (first == "length:") {
            map.sections[section].length = number_in(second, 16).value_or(0);
        } else if (first == "start:") {
            map.sections[section].start = base + number_in(second, 16).value_or(0);
        } else if (part == "Symbols" && value && line.empty()) {
            map.symbols.push_back({std::string{second}, *value, false});
        } else if (part == "Symbols" && value && !line.starts_with("..@")) {
            map.symbols.push_back({std::string{line}, base + *value, true});
        }
    }
    return map;
}

void add_source_lines(Image& image, std::string_view listing, const Map& map) {
    LineFinder finder{image, map};
    while (!listing.empty()) {
        finder.read(Row{take_line(listing)});
    }
    std::erase_if(image.lines, [](const Image::Line& line) { return line.size == 0; });
    std::ranges::sort(image.lines, {}, &Image::Line::address);
}

std::string tidy_listing(std::string_view listing) {
    std::string tidy;
    while (!listing.empty()) {
        const std::string_view line = take_line(listing);
        if (!Row{line}.text.starts_with("%line ")) {
            tidy.append(line).push_back('\n');
        }
    }
    return tidy;
}

} // namespace callsim::nasm
