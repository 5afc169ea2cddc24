#include "callsim/regress/observations.hpp"

#include "callsim/observe/output_file.hpp"
#include "callsim/regress/expectations.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace callsim::regress {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observations, memory_differences, procedures)

namespace {

/// A number, or a symbol in any letter case if none has just this one.
std::optional<Address> value_in(const Image& image, const std::string& name) {
    std::optional<Address> value = parse_number(name);
    for (const Image::Symbol& symbol : image.symbols) {
        if (symbol.name == name) {
            return symbol.value;
        }
        if (!value && strcasecmp(symbol.name.c_str(), name.c_str()) == 0) {
            value = symbol.value;
        }
    }
    return value;
}

std::optional<Address> address_in(const Image& image, const std::string& place) {
    const std::size_t plus = place.rfind('+');
    if (plus == std::string::npos) {
        return value_in(image, place);
    }
    const auto base = value_in(image, place.substr(0, plus));
    const auto offset = parse_number(place.substr(plus + 1));
    return base && offset ? std::optional{*base + *offset} : std::nullopt;
}

/// Of the first value that differs; empty if none does.
std::string memory_difference(const MemoryCheck& check, Simulation& simulation) {
    const Machine& machine = *simulation.program().machine;
    const std::optional<Address> start = address_in(simulation.program().image, check.place);
    if (!start) {
        return "the program has no such symbol (a setting's key starts with \"settings.\")";
    }
    std::vector<unsigned char> bytes(check.size != 0 ? check.size : machine.word.bytes);
    const std::size_t unused_bits = 64 - 8 * bytes.size();
    Address address = *start;
    for (const std::int64_t expected : check.values) {
        if (simulation.board().peek(address, bytes) != bytes.size()) {
            return "there is no memory at " + machine.radix(address);
        }
        if (!machine.word.is_big_endian) {
            std::ranges::reverse(bytes);
        }
        std::uint64_t word = 0;
        for (const unsigned char byte : bytes) {
            word = word << 8 | byte;
        }
        const std::int64_t with_sign =
            static_cast<std::int64_t>(word << unused_bits) >> unused_bits;
        if (expected < 0 ? with_sign != expected : word != static_cast<std::uint64_t>(expected)) {
            return fmt::format("expected {}, got {} at {}", expected,
                               expected < 0 ? std::to_string(with_sign) : std::to_string(word),
                               machine.radix(address));
        }
        address += bytes.size();
    }
    return {};
}

std::filesystem::path beside(const std::filesystem::path& statistics) {
    return statistics.string() + ".seen";
}

} // namespace

void save_observations(const Entry& entry, Simulation& simulation,
                       const std::filesystem::path& statistics) {
    const Program& program = simulation.program();
    Observations seen;
    for (const MemoryCheck& check : entry.memory) {
        if (const std::string difference = memory_difference(check, simulation);
            !difference.empty()) {
            seen.memory_differences.push_back(
                fmt::format("memory.{}: {}", check.place, difference));
        }
    }
    for (const Figure& figure : entry.figures) {
        if (const auto named = procedure_figure(figure.name)) {
            if (const auto address = value_in(program.image, named->procedure)) {
                seen.procedures[named->procedure] = *address;
            }
        }
    }
    write_whole(beside(statistics), json_text(nlohmann::json(seen)));
}

std::optional<Observations> saved_observations(const std::filesystem::path& statistics) {
    const auto json = nlohmann::json::parse(std::ifstream{beside(statistics)}, nullptr, false);
    return json.is_object() ? std::optional{json.get<Observations>()} : std::nullopt;
}

} // namespace callsim::regress
