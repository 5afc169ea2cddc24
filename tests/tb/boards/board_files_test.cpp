#include "callsim/run/examples.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/runs.hpp"

#include <fstream>

using namespace callsim;
using namespace callsim::testing;

namespace {

/// The error that a board file causes, without its folder; empty if there is none.
std::string complaint_about(const std::string& board,
                            const std::string& program = "programs/pdp11/jsr.mac") {
    const ScratchFolder folder;
    std::ofstream{folder / "board.toml"} << board;
    try {
        const Run run{
            prepare_program({.path = program, .board = folder / "board.toml"}, read_example)};
    } catch (const std::exception& error) {
        const std::string message = error.what();
        return message.substr(
            message.starts_with(folder.path().string()) ? folder.path().string().size() + 1 : 0);
    }
    return {};
}

} // namespace

TEST_CASE("an overlap in the memory map is an error at its line") {
    CHECK(complaint_about("# ROM\n[rom]\nbase = 0o150000\nsize = 0o20000\n") ==
          "board.toml:3:8: error: rom (0xd000 to 0xefff) and memory (0x0 to 0xdfff) overlap in the "
          "memory map");
    CHECK_THAT(complaint_about("\n[panel]\nbase = 0o177562\n"),
               Catch::StartsWith("board.toml:3:") && Catch::Contains("and console"));
    CHECK_THAT(complaint_about("rom.base = 0o160000\nrom.size = 0o40000\n"),
               Catch::StartsWith("board.toml:1:") && Catch::Contains("past the machine's last"));
}

TEST_CASE("an impossible cache is an error at its line") {
    CHECK(complaint_about("[cache]\nsize = 1000\n") ==
          "board.toml:2:8: error: cache.size, .line and .ways make no cache: 1000 bytes are not a "
          "power of two of sets, each of 2 ways of 16 bytes; try 1024");
    CHECK_THAT(complaint_about("[cache]\nsize = 96\nline = 24\n"),
               Catch::StartsWith("board.toml:2:") &&
                   Catch::Contains("24 bytes is not a power of two"));
    CHECK_THAT(complaint_about("\n\ncache.l2.size = 4096\n"),
               Catch::StartsWith("board.toml:3:") && Catch::Contains("needs a first level"));
    CHECK_THAT(complaint_about("[cache]\nsize = 1024\nline = 64\nl2.size = 4096\n"),
               Catch::StartsWith("board.toml:3:") && Catch::Contains("at least cache.line"));
    CHECK_THAT(complaint_about("cache.write_buffer = 2\n"),
               Catch::StartsWith("board.toml:1:") && Catch::Contains("needs a cache"));
}

TEST_CASE("a misspelt key is an error at its line, with the right spelling") {
    CHECK_THAT(complaint_about("[dram]\nbanks = 2\ntrcd = 2\n"),
               Catch::StartsWith("board.toml:3:") && Catch::Contains("dram.t_rcd"));
}

TEST_CASE("a board for another machine, or one that is too small for it, is an error at its line") {
    CHECK_THAT(complaint_about("machine = \"samson\"\n"),
               Catch::StartsWith("board.toml:1:") && Catch::Contains("is for samson"));
    CHECK_THAT(complaint_about("\nmemory.size = 64\n", "programs/samson/fib.sam"),
               Catch::StartsWith("board.toml:2:") && Catch::Contains("needs a memory.size"));
}

TEST_CASE("a board file may have a byte-order mark, CRLF and Cyrillic comments") {
    CHECK(complaint_about("\xef\xbb\xbf# кэш\r\n[cache]\r\n\tsize = 256").empty());
}
