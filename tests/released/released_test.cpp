// What each release wrote, read and installed must keep working. A release is a folder that is
// named for its commit.

#include "../tb/cli/command.hpp"

#include <toml++/toml.h>

#include <set>
#include <sstream>

namespace callsim::testing {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

fs::path each_release() {
    const std::vector<fs::path> folders = released_folders();
    return GENERATE_COPY(from_range(folders));
}

std::string output_of(const Words& command) {
    const Outcome outcome = run_program(command);
    CAPTURE(command, outcome.out, outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

/// Copies parts of a release's commit out of our history.
void check_out(const fs::path& release, const std::string& parts, const ScratchFolder& folder) {
    const std::string git = oracle("git", "git");
    const std::string commit = release.filename();
    if (run_program({git, "-C", source_file(""), "cat-file", "-e", commit}).status != 0) {
        skip("this checkout does not have the commit " + commit);
    }
    output_of({"bash", "-o", "pipefail", "-c", R"("$0" -C "$1" archive "$2" $3 | tar -x -C "$4")",
               git, source_file(""), commit, parts, folder.path()});
}

void check_passes(const fs::path& manifest) {
    CHECK_THAT(output_of({CALLSIM_PROGRAM, "regress", manifest}),
               Catch::EndsWith(" passed, 0 failed\n"));
}

void check_kept(const Names& before, const Names& now) {
    Words lost;
    std::ranges::set_difference(before, now, std::back_inserter(lost));
    CAPTURE(lost);
    CHECK(lost.empty());
}

/// Each value's place and kind, as "/procedures/*/calls: number".
Names fields_of(const nlohmann::json& json, const std::string& place = "") {
    Names fields{place + ": " + json.type_name()};
    if (json.is_structured()) {
        for (const auto& item : json.items()) {
            fields.merge(
                fields_of(item.value(), place + "/" + (json.is_array() ? "*" : item.key())));
        }
    }
    return fields;
}

/// Each cell of a study's results, named by its point and its column.
Names cells_of(const nlohmann::json& results) {
    Names cells;
    for (const auto& point : results.at("points")) {
        std::string name = point.at("status");
        for (const auto& axis : results.at("axes")) {
            name += " " + point.value(axis.get<std::string>(), nlohmann::json{}).dump();
        }
        cells.merge(fields_of(point, name));
    }
    return cells;
}

Names columns_of(const std::string& csv) {
    std::istringstream header{csv.substr(0, csv.find('\n'))};
    Names columns;
    for (std::string column; std::getline(header, column, ',');) {
        columns.insert(column);
    }
    return columns;
}

TEST_CASE("a release's manifest passes") {
    check_passes(each_release() / "regress.toml");
}

TEST_CASE("a release's study resumes in its folder, and loses no row or column") {
    const fs::path release = each_release();
    const ScratchFolder folder;
    output_of({"cp", "-r", "--no-preserve=mode", release / ".", folder.path()});
    const Outcome outcome = run_script(folder, R"("$0" sweep study.toml -o study)");
    CAPTURE(release, outcome.err);
    REQUIRE(outcome.status == 0);

    const auto before = json_in(release / "study/results.json");
    const auto now = json_in(folder / "study/results.json");
    REQUIRE(!cells_of(before).empty());
    check_kept(cells_of(before), cells_of(now));
    check_kept(fields_of(before), fields_of(now));
    const std::string csv_before = read_file(release / "study/results.csv");
    const std::string csv_now = read_file(folder / "study/results.csv");
    check_kept(columns_of(csv_before), columns_of(csv_now));
    CHECK(std::ranges::count(csv_now, '\n') == std::ranges::count(csv_before, '\n'));
}

TEST_CASE("each field of a release's statistics is still written, and diff reads them") {
    const fs::path release = each_release();
    const ScratchFolder folder;
    unsigned files = 0;
    for (const fs::path& file : fs::directory_iterator{release}) {
        if (!file.native().ends_with("stats.json")) {
            continue;
        }
        ++files;
        CAPTURE(file);
        const auto before = json_in(file);
        const fs::path program = release / (before.at("machine").get<std::string>() + ".elf");
        output_of({CALLSIM_PROGRAM, "run", program, "--stats", folder / "now.json"});
        check_kept(fields_of(before), fields_of(json_in(folder / "now.json")));
        CHECK_THAT(output_of({CALLSIM_PROGRAM, "diff", file, folder / "now.json"}),
                   Catch::Contains(before.at("cycles").dump() + " cycles on"));
    }
    CHECK(files > 0);
}

// A compiler may come to make other code, so only assembly programs keep their cycles.
TEST_CASE("a release's assembly firmware passes") {
    const ScratchFolder folder;
    check_out(each_release(), "firmware", folder);
    toml::table manifest = toml::parse(read_file(folder / "firmware/regress.toml"));
    toml::array assembly;
    for (const toml::node& test : *manifest["test"].as_array()) {
        const std::string extension = extension_of(test.at_path("program").ref<std::string>());
        if (extension != ".pas" && extension != ".c") {
            assembly.push_back(*test.as_table());
        }
    }
    manifest.insert_or_assign("test", assembly);
    std::ostringstream text;
    text << manifest;
    check_passes(folder.write("firmware/assembly.toml", text.str()));
}

TEST_CASE("a release's example builds against the installed package, and runs", "[.extension]") {
    const ScratchFolder folder;
    check_out(each_release(), "examples/extension", folder);
    output_of({source_file("tests/examples/extension_test.sh"), folder / "examples/extension"});
}

TEST_CASE("a release's headers are still installed", "[.headers]") {
    const fs::path release = each_release();
    const ScratchFolder folder;
    check_out(release, "systemc firmware/toolchain tb", folder);
    const char* installed = std::getenv("CALLSIM_INSTALLED");
    REQUIRE(installed != nullptr);
    unsigned headers = 0;
    for (const char* layer : {"systemc", "firmware", "tb"}) {
        for (const fs::path& file : fs::recursive_directory_iterator{folder / layer}) {
            if (file.extension() == ".hpp") {
                ++headers;
                const fs::path name = file.lexically_relative(folder / layer);
                CAPTURE(name);
                CHECK(fs::exists(fs::path{installed} / "include/callsim" / name));
            }
        }
    }
    CHECK(headers > 0);
}

} // namespace
} // namespace callsim::testing
