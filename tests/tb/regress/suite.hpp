#pragma once

#include "../cli/command.hpp"

namespace callsim::testing {

/// A folder with a program that prints "!" in 34 cycles, and one that never ends.
struct Suite : ScratchFolder {
    Suite() {
        write("it's.mac", "MOVB #'!,@#177566\nHALT\n");
        write("loop.mac", "BR .\n");
    }

    [[nodiscard]] Outcome regress(const std::string& manifest,
                                  const std::string& options = "") const {
        write("m.toml", manifest);
        return again(options);
    }

    [[nodiscard]] Outcome again(const std::string& options = "") const {
        return run_script(*this, R"("$0" regress m.toml --junit j.xml )" + options);
    }

    [[nodiscard]] std::string manifest() const { return read_file(path() / "m.toml"); }

    void check_mistake(const std::string& manifest, const std::string& cause) const {
        check_refused({"regress", write("m.toml", manifest)}, cause);
    }
};

inline const std::string good_entry = "[[test]]\nname = 'good'\nprogram = \"it's.mac\"\ntags = "
                                      "['quick']\noutput = '!'\ncycles = 34\n";
inline const std::string endless_entry =
    "[[test]]\nname = 'endless'\nprogram = 'loop.mac'\nmax_cycles = 9_000_000_000_000\n";

} // namespace callsim::testing
