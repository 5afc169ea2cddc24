#include "callsim/toolchain/nasm/staging.hpp"

#include "callsim/toolchain/assembler/limits.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <optional>

namespace callsim::nasm {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view quotes = "\"'`";

/// Ready to stand between backquotes, where nasm refuses control characters, even as escapes.
std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        result += c == '`' || c == '\\' ? "\\" : "";
        result += static_cast<unsigned char>(c) < ' ' && c != '\t' ? ' ' : c;
    }
    return result;
}

/// Where a line names a file.
struct Reference {
    std::size_t open;
    std::size_t close;
    bool is_text;
};

std::optional<Reference> find_reference(std::string_view line) {
    const std::size_t open = line.find_first_of(";\"'`");
    if (open == std::string_view::npos || line[open] == ';') {
        return std::nullopt;
    }
    const std::size_t close = line.find(line[open], open + 1);
    std::string_view before = line.substr(0, open);
    before = before.substr(0, before.find_last_not_of(" \t") + 1);
    const std::string word = upper_case(before.substr(before.find_last_of(" \t:") + 1));
    if (close == std::string_view::npos || (word != "%INCLUDE" && word != "INCBIN")) {
        return std::nullopt;
    }
    return Reference{open, close, word == "%INCLUDE"};
}

} // namespace

Staging::Staging(const fs::path& source, FileReader read) : main_{source}, read_{std::move(read)} {
    for (add(source, true); !unwritten_.empty(); unwritten_.pop_front()) {
        const Source& next = unwritten_.front();
        std::string copy = fmt::format("{}{}`\n", line_mark, escaped(next.path.string()));
        for (std::string_view unread = next.text; !unread.empty();) {
            copy += redirect(take_line(unread), next.path) + '\n';
        }
        folder_.write(next.copy, copy);
    }
}

std::string Staging::add(const fs::path& path, bool is_text) {
    if (const auto known = copies_.find({path, is_text}); known != copies_.end()) {
        return known->second;
    }
    const std::string bytes = read_(path);
    const std::string copy = fmt::format("file{}", copies_.size());
    if (is_text) {
        unwritten_.push_back({path, copy, std::string{plain_text(bytes, path)}});
    } else {
        folder_.write(copy, bytes);
    }
    bytes_ += bytes.size();
    return copies_[{path, is_text}] = copy;
}

std::string Staging::add_named(std::string_view name, const fs::path& from, bool is_text) {
    const fs::path beside = (from.parent_path() / name).lexically_normal();
    try {
        return add(beside, is_text);
    } catch (const InputError& first) {
        try {
            return add((main_.parent_path() / name).lexically_normal(), is_text);
        } catch (const InputError&) {
            throw InputError{first.what()};
        }
    }
}

std::string Staging::redirect(std::string_view line, const fs::path& from) {
    const std::optional<Reference> reference = find_reference(line);
    if (!reference) {
        return std::string{line};
    }
    if (++references_ > assembler::limits::files || bytes_ > max_input_bytes) {
        throw InputError{
            fmt::format("{}: error: a program is limited to {} includes, {} MiB in all",
                        main_.string(), assembler::limits::files, max_input_bytes >> 20)};
    }
    const auto [open, close, is_text] = *reference;
    const std::string name = unquoted(line.substr(open, close + 1 - open));
    try {
        return fmt::format("{}\"{}\"{} ; {}", line.substr(0, open), add_named(name, from, is_text),
                           line.substr(close + 1), quote(name));
    } catch (const InputError& error) {
        // Only nasm knows whether the line is under a false condition.
        std::string reason = error.what();
        constexpr std::string_view tag = " error:";
        if (const std::size_t at = reason.find(tag); at != std::string::npos) {
            reason.erase(at, tag.size());
        }
        return fmt::format("%fatal `cannot include {}`", escaped(reason));
    }
}

std::string line_directive(std::string_view file, std::size_t line) {
    return fmt::format("%line {}+0 `{}`", line, escaped(file));
}

std::string unquoted(std::string_view string) {
    if (string.empty() || quotes.find(string.front()) == std::string_view::npos) {
        return std::string{string};
    }
    std::string text;
    for (std::size_t i = 1; i < string.size() && string[i] != string.front(); ++i) {
        i += string.front() == '`' && string[i] == '\\' && i + 1 < string.size() ? 1 : 0;
        text += string[i];
    }
    return text;
}

} // namespace callsim::nasm
