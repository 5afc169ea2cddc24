#pragma once

#include "callsim/lines/line_profile.hpp"

namespace callsim {

/// The text of the source files that an image names, as far as they can still be read.
class SourceTexts {
public:
    struct File {
        std::string name;
        bool is_library = false;          ///< it is built into callsim
        std::vector<std::string> lines{}; ///< empty if it cannot be read
    };

    /// The library holds the texts, by name, that are not to be sought on disk.
    SourceTexts(const Image& image, const std::map<std::string_view, std::string_view>& library);

    /// Not for code without a source line.
    [[nodiscard]] const File& file_of(SourcePlace place) const { return files_.at(place.file); }

    /// Empty if it is not known.
    [[nodiscard]] std::string_view text_of(SourcePlace place) const;

private:
    std::vector<File> files_;
};

/// A user's text with its control bytes, but for tabs, written as \xNN, so that it stays one line.
std::string printable(std::string_view text);

} // namespace callsim
