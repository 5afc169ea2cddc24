#include "callsim/toolchain/masm/assembler.hpp"

#include "callsim/toolchain/image/dos_start.hpp"
#include "callsim/toolchain/masm/expander.hpp"
#include "callsim/toolchain/masm/resemblance.hpp"
#include "callsim/toolchain/masm/translator.hpp"
#include "callsim/toolchain/nasm/assembler.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::masm {
namespace {

/// Source that is pasted from a web page has no-break spaces. Those in strings stay.
FileReader with_plain_spaces(const FileReader& read) {
    return [&read](const std::filesystem::path& path) {
        std::string text = read(path);
        char open_quote = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == open_quote || text[at] == '\n' || text[at] == '\r') {
                open_quote = 0;
            } else if (open_quote == 0 && (text[at] == '\'' || text[at] == '"')) {
                open_quote = text[at];
            } else if (open_quote == 0 && text[at] == '\xC2' && text[at + 1] == '\xA0') {
                text[at] = text[at + 1] = ' ';
            }
        }
        return text;
    };
}

std::vector<Line> statements_of(assembler::SourceFiles& files) {
    assembler::SourceStream source{files};
    try {
        return expand(source);
    } catch (const SyntaxError& error) {
        throw InputError{fmt::format("{}:{}: error: {}", files.describe(source.line().place),
                                     error.column, error.what())};
    }
}

void set_start(Image& image, bool is_com) {
    const auto value_of = [&](std::string_view name) {
        const auto found = std::ranges::find(image.symbols, name, &Image::Symbol::name);
        return static_cast<std::uint16_t>(found != image.symbols.end() ? found->value : 0);
    };
    const FarAddress entry{value_of(start::cs), value_of(start::ip)};
    image.entry = entry.physical();
    if (!is_com) {
        start_like_exe(image, entry, {value_of(start::ss), value_of(start::sp)});
    }
    std::erase_if(image.symbols, [](const Image::Symbol& symbol) {
        return symbol.name.starts_with(start::prefix);
    });
}

} // namespace

std::string translation_for_nasm(const std::filesystem::path& path, const FileReader& read) {
    assembler::SourceFiles files{with_plain_spaces(read)};
    files.open(path);
    return Translator{files, statements_of(files)}.text();
}

Translation assemble(const std::filesystem::path& path, const FileReader& read) {
    assembler::SourceFiles files{with_plain_spaces(read)};
    files.open(path);
    const Translator translator{files, statements_of(files)};
    Translation translation = nasm::assemble_8086(
        path, com_segment_start, [&](const auto& /*path*/) { return translator.text(); });
    translation.warnings.insert(translation.warnings.end(), translator.warnings().begin(),
                                translator.warnings().end());
    set_start(translation.image, translator.is_com());
    return translation;
}

Translation assemble_either(const std::filesystem::path& path, const FileReader& read) {
    const std::string bytes = read(path);
    const FileReader read_once = [&](const std::filesystem::path& file) {
        return file.lexically_normal() == path.lexically_normal() ? bytes : read(file);
    };
    const std::optional<Resemblance> sign = resemblance_to_masm(plain_text(bytes, path));
    const auto with_warning = [&](Translation translation, std::string_view text) {
        translation.warnings.push_back(
            fmt::format("{}:{}: warning: {}", path.string(), sign->line, text));
        return translation;
    };
    try {
        Translation translation = nasm::assemble_8086(path, com_segment_start, read_once);
        return !sign
                   ? translation
                   : with_warning(
                         std::move(translation),
                         "this looks like MASM's syntax, but is read as nasm's, where a variable's "
                         "bare name is its address; set assembler.syntax to masm or nasm");
    } catch (const InputError& refusal) {
        if (!sign) {
            throw;
        }
        if (sign->is_certain) {
            return assemble(path, read_once);
        }
        try {
            return with_warning(
                assemble(path, read_once),
                "nasm refuses this source, so it is read as MASM's, where a variable's bare "
                "name is its value; set assembler.syntax to masm or nasm");
        } catch (const InputError&) {
            throw refusal;
        }
    }
}

} // namespace callsim::masm
