#include "callsim/testing_runs/wave_file.hpp"

#include "callsim/testing/environment.hpp"

#include <fstream>

namespace callsim::testing {
namespace {

class WaveCollector {
public:
    Waves waves;

    void open_scope(const std::string& name) { scope_ += name + "."; }
    void close_scope() { scope_.erase(scope_.rfind('.', scope_.size() - 2) + 1); }
    void declare(const std::string& code, const std::string& name) {
        names_[code] = scope_ + name.substr(0, name.find(' '));
    }

    void bits(const std::string& code, std::uint64_t time, const std::string& digits) {
        text(code, time, digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)));
    }
    void text(const std::string& code, std::uint64_t time, const std::string& value) {
        auto& changes = waves[names_.at(code)];
        if (!changes.empty() && changes.rbegin()->first > time) {
            throw std::runtime_error{"time goes backwards for " + names_.at(code)};
        }
        if (changes.empty() || changes.rbegin()->second != value) {
            changes[time] = value;
        }
    }

private:
    std::string scope_;
    std::map<std::string, std::string> names_;
};

/// VCD cannot hold an empty string, so one space stands for it.
std::string unescaped(std::string text) {
    for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at) {
        if (std::isdigit(text.at(at + 1)) != 0) {
            text.replace(at, 4, 1,
                         static_cast<char>(std::stoi(text.substr(at + 1, 3), nullptr, 8)));
        } else {
            // GTKWave also writes C's escapes.
            const std::size_t control = std::string_view{"abtnvfr"}.find(text[at + 1]);
            text.replace(at, 2, 1,
                         control == std::string::npos ? text[at + 1] : "\a\b\t\n\v\f\r"[control]);
        }
    }
    return text == " " ? "" : text;
}

Waves read_vcd(const std::filesystem::path& path) {
    std::ifstream file{path};
    const auto next = [&file] {
        std::string word;
        file >> word;
        return word;
    };
    WaveCollector collector;
    for (std::string word = next(); word != "$enddefinitions" && file; word = next()) {
        if (word == "$scope") {
            next();
            collector.open_scope(next());
        } else if (word == "$upscope") {
            collector.close_scope();
        } else if (word == "$var") {
            next();
            next();
            const std::string code = next();
            collector.declare(code, next());
        }
    }
    next();
    std::uint64_t time = 0;
    for (std::string word = next(); file; word = next()) {
        if (word[0] == '#') {
            time = std::stoull(word.substr(1));
        } else if (word[0] == 'b') {
            collector.bits(next(), time, word.substr(1));
        } else if (word[0] == 's') {
            collector.text(next(), time, unescaped(word.substr(1)));
        } else if (word[0] != '$') {
            collector.bits(word.substr(1), time, word.substr(0, 1));
        }
    }
    return collector.waves;
}

Waves read_fst(const std::filesystem::path& path) {
    const ScratchFolder folder;
    const auto converted = folder / "converted.vcd";
    if (run_program({oracle("fst2vcd", "gtkwave"), "-f", path, "-o", converted}).status != 0) {
        throw std::runtime_error{path.string() + " is not a whole FST file"};
    }
    return read_vcd(converted);
}

} // namespace

Waves read_waves(const std::filesystem::path& path) {
    return path.extension() == ".fst" ? read_fst(path) : read_vcd(path);
}

const std::string& value_at(const Waves& waves, const std::string& name, std::uint64_t time) {
    const auto signal = waves.find(name);
    if (signal == waves.end() || signal->second.upper_bound(time) == signal->second.begin()) {
        throw std::out_of_range{name + " has no value at " + std::to_string(time)};
    }
    return std::prev(signal->second.upper_bound(time))->second;
}

} // namespace callsim::testing
