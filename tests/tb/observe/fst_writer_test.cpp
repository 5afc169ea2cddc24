#include "callsim/observe/wave_writer.hpp"
#include "callsim/testing/catch.hpp"
#include "callsim/testing/environment.hpp"
#include "callsim/testing_runs/wave_file.hpp"

#include <random>

using namespace callsim;

namespace {

constexpr unsigned widest = 64;

/// Text, or bits that are now and then unknown.
std::string random_value(std::mt19937& random, unsigned width) {
    const std::string_view letters = width == 0 ? "ab \\\"\n" : random() % 8 == 0 ? "01x" : "01";
    std::string value(width == 0 ? random() % 2 * (2 + random() % 200) : width, ' ');
    std::ranges::generate(value, [&] { return letters[random() % letters.size()]; });
    return value;
}

/// Two signals of each width that change alike. The wider they are, the longer they rest.
testing::Waves random_waves(const std::filesystem::path& path, unsigned times) {
    OutputFile file{path};
    const auto writer = path.extension() == ".fst" ? make_fst_writer(file) : make_vcd_writer(file);
    for (const char* scope : {"first", "second"}) {
        writer->open_scope(scope);
        for (unsigned width = 0; width <= widest; ++width) {
            writer->declare("width" + std::to_string(width), width);
        }
        writer->close_scope();
    }
    std::mt19937 random{times};
    std::uint64_t time = 7;
    for (unsigned step = 0; step < times; ++step) {
        writer->set_time(time += 1 + (std::uint64_t{1} << random() % 36));
        for (unsigned width = 0; width <= widest; ++width) {
            if (step != 0 && random() % (4 + width * width * 4) != 0) {
                continue;
            }
            const std::string value = random_value(random, width);
            for (const unsigned signal : {width, widest + 1 + width}) {
                width == 0 ? writer->change_text(signal, value)
                           : writer->change_bits(signal, value);
            }
        }
    }
    writer->finish();
    file.commit();
    return testing::read_waves(path);
}

} // namespace

TEST_CASE("GTKWave reads from our FST what our VCD holds, at each width and across blocks") {
    const unsigned times = GENERATE(1U, 8192U, 8193U, 30000U);
    const testing::ScratchFolder folder;
    const testing::Waves waves = random_waves(folder / "w.fst", times);
    CHECK(waves.size() == std::size_t{2} * (widest + 1));
    CHECK((waves == random_waves(folder / "w.vcd", times)));
}
