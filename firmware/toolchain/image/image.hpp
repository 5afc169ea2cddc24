#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace callsim {

/// A program as it lies in memory, with what is known of its source.
struct Image {
    struct Segment {
        std::uint64_t address = 0;
        std::vector<std::uint8_t> bytes;
    };
    struct Symbol {
        std::string name;
        std::uint64_t value = 0;
        bool is_label = false; ///< names a place in the program, not just a number
    };
    struct Line {
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        std::uint32_t file = 0; ///< index into files
        std::uint32_t number = 0;
    };
    /// What a compiler says of a range of its code; docs/images.md lists the kinds.
    struct Note {
        std::string kind;
        std::string text;
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        std::int64_t offset = 0; ///< of a slot, from the frame pointer
        std::uint64_t bytes = 0; ///< of a slot

        [[nodiscard]] bool is_starting_register() const { return kind == "register"; }
        bool operator==(const Note&) const = default;
    };

    struct Extent {
        std::uint64_t address = 0;
        std::uint64_t size = 0;
    };

    std::string machine; ///< empty if the file does not tell
    std::optional<std::uint64_t> entry;
    std::vector<Segment> segments; ///< loaded in order, so a later one may patch an earlier
    std::vector<Symbol> symbols;
    std::vector<std::string> files;
    std::vector<Line> lines;
    std::vector<Note> notes{};
    /// Those that unwind tables or the sizes of symbols tell of, in order.
    std::vector<Extent> procedures{};
    std::shared_ptr<const std::string> elf_file{}; ///< that it was loaded from, if any

    /// Gives a register its value at the entry, as a loader would.
    static Note starting_register(std::string name, std::uint64_t value) {
        return {.kind = "register", .text = std::move(name), .bytes = value};
    }

    /// "file:line" of the statement that produced an address.
    [[nodiscard]] std::optional<std::string> source_of(std::uint64_t address) const;
};

/// What a translator makes of a source file.
struct Translation {
    Image image;
    std::string listing;
    std::vector<std::string> warnings; ///< each complete, with its place
};

} // namespace callsim
