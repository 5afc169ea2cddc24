#include "callsim/diff/saved_run.hpp"

#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::diff {
namespace {

using nlohmann::json;

constexpr std::int64_t known_schema = 1;
constexpr std::string_view what_is_read = "diff reads the files of `callsim run --stats`";

/// A value in a file, which knows its place for an error.
class Field {
public:
    Field(const json& value, const std::string& file, std::string path)
        : value_{value}, file_{file}, path_{std::move(path)} {}

    [[nodiscard]] bool has(const std::string& key) const { return value_.contains(key); }

    Field operator[](const std::string& key) const {
        require(value_.is_object(), "must be an object");
        const std::string path = path_.empty() ? key : path_ + "." + key;
        if (!has(key)) {
            Field{value_, file_, path}.fail(fmt::format("is missing; {}", what_is_read));
        }
        return {value_[key], file_, path};
    }

    [[nodiscard]] std::vector<std::string> keys() const {
        require(value_.is_object(), "must be an object");
        std::vector<std::string> keys;
        for (const auto& member : value_.items()) {
            keys.push_back(member.key());
        }
        return keys;
    }

    void for_each(const std::function<void(const Field&)>& visit) const {
        require(value_.is_array(), "must be an array");
        for (std::size_t index = 0; index < value_.size(); ++index) {
            visit({value_[index], file_, fmt::format("{}[{}]", path_, index)});
        }
    }

    [[nodiscard]] std::int64_t number() const {
        require(value_.is_number_unsigned() && value_.get<std::uint64_t>() <= INT64_MAX,
                "must be a whole number from 0 to 2^63 - 1, without quotes or a point");
        return value_.get<std::int64_t>();
    }

    [[nodiscard]] std::string text() const {
        require(value_.is_string(), "must be a string");
        return value_.get<std::string>();
    }

    [[nodiscard]] const json& scalar() const {
        require(value_.is_primitive() && !value_.is_null(),
                "must be a number, a string, true or false");
        return value_;
    }

    void require(bool is_so, std::string_view complaint) const {
        if (!is_so) {
            fail(complaint);
        }
    }

private:
    [[noreturn]] void fail(std::string_view complaint) const {
        throw InputError{fmt::format("{}: error: {} {}", file_, quote(path_), complaint)};
    }

    const json& value_;
    const std::string& file_;
    std::string path_;
};

/// Counts a run's cycles down, so that no sum can overflow.
class Remainder {
public:
    Remainder(Field parts, std::int64_t cycles)
        : parts_{std::move(parts)}, left_{cycles},
          complaint_{fmt::format("do not add up to the run's {} cycles", cycles)} {}

    std::int64_t take(const Field& part) {
        const std::int64_t cycles = part.number();
        parts_.require(cycles <= left_, complaint_);
        left_ -= cycles;
        return cycles;
    }

    void require_none() const { parts_.require(left_ == 0, complaint_); }

private:
    Field parts_;
    std::int64_t left_;
    std::string complaint_;
};

json parse_json(const std::string& file, std::string_view text) {
    try {
        return json::parse(text);
    } catch (const json::parse_error& error) {
        const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
        throw InputError{fmt::format("{}:{}: error: {}; {}", file, line,
                                     error.byte > text.size() ? "the JSON ends too soon"
                                                              : "this is not JSON in UTF-8",
                                     what_is_read)};
    } catch (const json::out_of_range&) {
        throw InputError{file + ": error: a number is too large"};
    }
}

Parts causes_of(const Field& causes, std::int64_t cycles) {
    Parts parts;
    Remainder remainder{causes, cycles};
    for (const std::string& name : causes.keys()) {
        parts[name] = remainder.take(causes[name]);
    }
    remainder.require_none();
    return parts;
}

Parts procedures_of(const Field& procedures, std::int64_t cycles) {
    Parts parts;
    Remainder remainder{procedures, cycles};
    procedures.for_each([&](const Field& procedure) {
        const std::string name = procedure["name"].text();
        parts[name] += remainder.take(procedure["own_cycles"]);
    });
    remainder.require_none();
    return parts;
}

std::vector<SavedRun::Line> lines_of(const Field& lines, std::int64_t cycles) {
    std::vector<SavedRun::Line> parts;
    Remainder remainder{lines, cycles};
    lines.for_each([&](const Field& line) {
        SavedRun::Line& part = parts.emplace_back();
        part.file = line["file"].text();
        part.number = line["line"].number();
        part.text = line["text"].text();
        part.cycles = remainder.take(line["cycles"]);
    });
    remainder.require_none();
    return parts;
}

} // namespace

SavedRun parse_run(const std::filesystem::path& path, std::string_view bytes) {
    SavedRun run;
    run.name = path.string();
    const json whole = parse_json(run.name, plain_text(bytes, path));
    if (!whole.is_object() || whole.contains("rows")) {
        throw InputError{fmt::format("{}: error: these are not the statistics of one run; {}",
                                     run.name, what_is_read)};
    }
    const Field file{whole, run.name, ""};
    const std::int64_t schema = file["schema"].number();
    file["schema"].require(schema == known_schema,
                           fmt::format("is {}, and this callsim reads {}", schema, known_schema));
    run.machine = file["machine"].text();
    run.stop = file["stop"].text();
    run.image_hash = file.has("image_hash") ? file["image_hash"].text() : "";
    for (const std::string& name : file["settings"].keys()) {
        run.settings[name] = file["settings"][name].scalar();
    }
    if (file.has("microcode")) {
        // It changes the machine as a setting does.
        run.settings["microcode"] = file["microcode"]["hash"].text().substr(0, 12);
    }
    run.cycles = file["cycles"].number();
    run.causes = causes_of(file["causes"], run.cycles);
    run.procedures = procedures_of(file["procedures"], run.cycles);
    if (file.has("lines")) {
        run.lines = lines_of(file["lines"], run.cycles);
    }
    return run;
}

} // namespace callsim::diff
