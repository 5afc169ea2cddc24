#include "callsim/toolchain/pascal/assembly.hpp"

#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

/// Made by cmake/Embed.cmake.
std::map<std::string_view, std::string_view> callsim_pascal_runtime();

namespace callsim::pascal {
namespace {

std::string symbol_for(char kind, unsigned id, std::string_view name) {
    constexpr std::size_t longest = 16;
    return fmt::format("{}{}{}{}", kind, id, name.empty() ? "" : "_", name.substr(0, longest));
}

/// Lengthens the last note if the new one goes on from it.
void add_range(std::vector<Image::Note>& notes, Image::Note note) {
    if (!notes.empty() && notes.back().text == note.text &&
        notes.back().address + notes.back().size == note.address) {
        notes.back().size += note.size;
    } else {
        notes.push_back(std::move(note));
    }
}

Image::Note placed(Image::Note note, std::uint64_t address, std::uint64_t size) {
    note.address = address;
    note.size = size;
    return note;
}

} // namespace

std::string_view runtime_file(std::string_view name) {
    return callsim_pascal_runtime().at(name);
}

std::string Assembly::name_of(const Procedure& procedure) {
    return symbol_for('P', procedure.id, procedure.name);
}

std::string Assembly::name_of(const Variable& global) {
    return symbol_for('G', global.id, global.name);
}

std::string Assembly::name_of(Label label) {
    return symbol_for('L', label, {});
}

std::size_t Assembly::line(std::string text) {
    const bool is_library =
        (is_library_call_ && phase_ >= Phase::arguments && phase_ <= Phase::frame) ||
        (procedure_ != nullptr && procedure_->is_library());
    rows_.push_back({std::move(text), at_, is_library ? Phase::library : phase_, procedure_});
    return rows_.size() - 1;
}

std::size_t Assembly::instruction(std::string_view mnemonic, std::string_view operands,
                                  std::string_view remark) {
    constexpr std::size_t indent = 8;
    constexpr std::size_t remark_column = 40;
    const auto pad = [](std::string& text, std::size_t column) {
        text.resize(std::max(text.size() + 1, column), ' ');
    };
    std::string text(indent, ' ');
    text += mnemonic;
    if (!operands.empty()) {
        pad(text, 2 * indent);
        text += operands;
    }
    if (!remark.empty() && text.size() + indent < syntax_.width) {
        pad(text, remark_column);
        text = printable(text.append(syntax_.remark).append(remark));
    }
    return line(std::move(text));
}

std::int64_t Assembly::statements() const {
    return std::ranges::count_if(rows_, [](const Row& row) { return row.text.starts_with(' '); });
}

std::size_t Assembly::label(std::string_view name) {
    return line(std::string{name}.append(syntax_.after_label));
}

std::string Assembly::printable(std::string text) const {
    std::size_t length = std::min(text.size(), syntax_.width);
    while (length > syntax_.width - 4 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length; // within a UTF-8 character
    }
    text.resize(length);
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, ' ');
    text.erase(text.find_last_not_of(" \\") + 1); // a backslash would join nasm's lines
    return text;
}

void Assembly::comment(std::string_view text) {
    line(printable(fmt::format("{} {}", syntax_.comment, text.substr(0, syntax_.width))));
}

void Assembly::bytes(std::string_view directive, std::string_view data, std::string_view format) {
    constexpr std::size_t per_line = 8;
    for (std::size_t start = 0; start < data.size(); start += per_line) {
        std::string list;
        for (const char byte : data.substr(start, per_line)) {
            list += (list.empty() ? "" : ",") + fmt::format(fmt::runtime(format), byte & 0xFF);
        }
        instruction(directive, list);
    }
}

void Assembly::include(std::string_view name) {
    for (std::string_view text = runtime_file(name); !text.empty();) {
        constexpr std::string_view mark = "@note ";
        if (std::string_view next = take_line(text); next.starts_with(mark)) {
            next.remove_prefix(mark.size());
            const std::string_view kind = next.substr(0, next.find(' '));
            note(std::string{kind},
                 std::string{next.substr(std::min(next.size(), kind.size() + 1))});
        } else {
            line(std::string{next});
        }
    }
}

void Assembly::choose(bool is_short, std::size_t line, std::size_t end) {
    for (std::size_t index = is_short ? line + 1 : line; index < (is_short ? end : line + 1);
         ++index) {
        rows_[index].text.clear();
    }
}

void Assembly::rewind(std::size_t index, const Procedure& procedure) {
    rows_.resize(index);
    if (!blocks_.empty() && blocks_.back().start >= index) {
        blocks_.pop_back();
    }
    notes_.erase(notes_.lower_bound(index), notes_.end());
    slots_.erase(&procedure);
    at_ = {};
}

void Assembly::begin_procedure(const Procedure& procedure) {
    procedure_ = &procedure;
    blocks_.push_back({rows_.size(), rows_.size(), 0});
    comment(std::string(40, '-'));
    source(procedure.at);
}

void Assembly::end_procedure() {
    const Procedure& ended = *std::exchange(procedure_, nullptr);
    at_ = {};
    pad_code(ended.id, INT64_MAX);
    line(std::string{syntax_.procedure_end});
    blocks_.back().end = rows_.size();
    // Some formats of image start at their first byte, so the main program stays first.
    blocks_.back().rank = ended.level == 0 ? 0 : rank_of(ended);
}

void Assembly::source(Position at) {
    if (at.line != at_.line || at.file != at_.file) {
        at_ = at;
        const std::string_view text = program_.files[at.file].lines[at.line - 1];
        comment(fmt::format("{:4}: {}", at.line, text.substr(0, syntax_.width)));
    }
}

void Assembly::note(std::string kind, std::string text) {
    notes_.emplace_hint(notes_.end(), rows_.size(), Image::Note{std::move(kind), std::move(text)});
}

void Assembly::slot(std::string name, std::int64_t offset, std::int64_t bytes) {
    slots_.emplace(procedure_, Image::Note{"slot", std::move(name), 0, 0, offset,
                                           static_cast<std::uint64_t>(bytes)});
}

void Assembly::slot(const Variable& variable, std::int64_t bytes) {
    slots_.emplace(procedure_, Image::Note{variable.is_parameter ? "argument" : "slot",
                                           variable.name.empty() ? "(temporary)" : variable.name, 0,
                                           0, variable.offset, static_cast<std::uint64_t>(bytes)});
}

std::string Assembly::text() {
    std::string text;
    for (const std::size_t index : order_of_rows()) {
        if (!rows_[index].text.empty()) {
            text.append(rows_[index].text).push_back('\n');
            written_.push_back(index);
        }
    }
    return text;
}

void Assembly::annotate(Image& image) const {
    constexpr std::array phase_names = {"",      "arguments", "linkage", "saving",
                                        "frame", "outer",     "checks",  "library"};
    std::vector<Image::Note> phases;
    std::unordered_map<const Procedure*, std::pair<std::uint64_t, std::uint64_t>> extents;
    for (const Image::Line& line : std::exchange(image.lines, {})) {
        const std::size_t index = written_.at(line.number - 1);
        const Row& row = rows_[index];
        for (auto [note, end] = notes_.equal_range(index); note != end; ++note) {
            image.notes.push_back(placed(note->second, line.address, line.size));
        }
        if (row.phase != Phase::none) {
            add_range(phases, {"phase", phase_names.at(static_cast<std::size_t>(row.phase)),
                               line.address, line.size});
        }
        if (row.procedure == nullptr) {
            continue;
        }
        extents.try_emplace(row.procedure, line.address, 0).first->second.second =
            line.address + line.size;
        Image::Line* last = image.lines.empty() ? nullptr : &image.lines.back();
        if (last != nullptr && last->file == row.at.file && last->number == row.at.line &&
            last->address + last->size == line.address) {
            last->size += line.size;
        } else {
            image.lines.push_back({line.address, line.size, row.at.file, row.at.line});
        }
    }
    image.notes.insert(image.notes.end(), phases.begin(), phases.end());
    for (const Procedure* procedure : program_.procedures) {
        const auto [start, end] = extents[procedure];
        image.notes.push_back({procedure->is_library() ? "library" : "procedure", procedure->name,
                               start, end - start});
        for (auto [slot, last] = slots_.equal_range(procedure); slot != last; ++slot) {
            image.notes.push_back(placed(slot->second, start, end - start));
        }
    }
    image.files.clear();
    for (const SourceFile& file : program_.files) {
        image.files.push_back(file.name);
    }
    rename_symbols(image);
}

/// The program's own names replace ours, and the labels of its jumps go.
void Assembly::rename_symbols(Image& image) const {
    std::unordered_map<std::string, std::string_view> names;
    for (const Procedure* procedure : program_.procedures) {
        names[upper_case(name_of(*procedure))] = procedure->name;
    }
    for (const Variable* global : program_.globals) {
        names[upper_case(name_of(*global))] = global->name;
    }
    for (Image::Symbol& symbol : image.symbols) {
        // Where a procedure's labels are its own, they come after its name and a dot.
        const std::string name = upper_case(symbol.name.substr(symbol.name.rfind('.') + 1));
        if (const auto ours = names.find(name); ours != names.end()) {
            symbol.name = ours->second;
        } else if (name[0] == 'L' && name.find_first_not_of("0123456789", 1) == std::string::npos) {
            symbol.name.clear();
        }
    }
    std::erase_if(image.symbols, [](const Image::Symbol& symbol) { return symbol.name.empty(); });
}

} // namespace callsim::pascal
