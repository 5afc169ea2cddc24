#pragma once

#include "callsim/toolchain/support/files.hpp"

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace callsim::assembler {

struct Place {
    std::uint32_t file = 0;
    std::uint32_t line = 0;

    bool operator==(const Place&) const = default;
};

struct SourceLine {
    std::string text;
    Place place;               ///< where the text was written
    std::optional<Place> call; ///< the outermost macro call that led here
    bool is_expanded = false;  ///< comes from a macro or a repeat block
};

/// The files of one program, each read once however many passes there are.
class SourceFiles {
public:
    explicit SourceFiles(FileReader read) : read_{std::move(read)} {}

    /// A file's index. Throws InputError if it is unreadable or not 8-bit text.
    std::uint32_t open(const std::filesystem::path& path);

    /// Without a byte-order mark, or padding after the end.
    [[nodiscard]] std::string_view text(std::uint32_t file) const { return texts_.at(file); }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    /// "file:line"
    [[nodiscard]] std::string describe(Place place) const;

private:
    FileReader read_;
    std::map<std::string, std::uint32_t> indices_;
    std::vector<std::string> names_;
    std::deque<std::string> texts_; ///< a deque, since readers hold views into it
    std::size_t bytes_ = 0;
};

} // namespace callsim::assembler
