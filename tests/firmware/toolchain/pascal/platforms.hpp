#pragma once

#include "callsim/testing/environment.hpp"

namespace callsim::testing {

/// A machine under one convention.
struct Platform {
    std::string machine;
    std::string convention;

    [[nodiscard]] std::string name() const { return machine + " " + convention; }
    [[nodiscard]] Outcome run(const std::filesystem::path& program, const std::string& input = {},
                              const std::vector<std::string>& settings = {}) const;
    [[nodiscard]] Outcome run_text(const std::string& source, const std::string& input = {},
                                   const std::vector<std::string>& settings = {}) const;
};

/// All that have a back end.
std::vector<Platform> platforms();

/// What a program prints when Free Pascal compiles it with these flags; at first, as ISO Pascal.
std::string free_pascal_output(const std::filesystem::path& program, const std::string& input = {},
                               std::vector<std::string> flags = {"-Miso", "-Cr", "-Co"});

void check_everywhere(const std::filesystem::path& program, const std::string& expected,
                      const std::string& input = {}, const std::vector<std::string>& settings = {});

} // namespace callsim::testing
