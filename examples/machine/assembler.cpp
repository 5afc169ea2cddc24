#include "assembler.hpp"

#include "isa.hpp"

#include <callsim/toolchain/support/input_error.hpp>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

namespace tiny {
namespace {

using callsim::Image;
using Words = std::vector<std::string>;

[[noreturn]] void refuse(const Image& image, std::uint32_t line, const std::string& message) {
    throw callsim::InputError{image.files[0] + ":" + std::to_string(line) + ": error: " + message};
}

Word operand_of(const Image& image, std::uint32_t line, const std::string& text) {
    int value = 0;
    const char* end = text.data() + text.size();
    const auto label = std::ranges::find(image.symbols, text, &Image::Symbol::name);
    if (label != image.symbols.end()) {
        value = static_cast<int>(label->value);
    } else if (const auto [last, error] = std::from_chars(text.data(), end, value);
               last != end || error != std::errc{} || value < -0x800 || value > 0xFFF) {
        refuse(image, line, '"' + text + "\" is neither a label nor a number of 12 bits");
    }
    return static_cast<Word>(value & 0xFFF);
}

Word encode(const Image& image, std::uint32_t line, const Words& words) {
    const auto* mnemonic = std::ranges::find(mnemonics, words[0]);
    if (mnemonic == mnemonics.end()) {
        refuse(image, line, '"' + words[0] + "\" is not an instruction");
    }
    const Instruction bare{static_cast<Word>((mnemonic - mnemonics.begin()) << 12)};
    if (words.size() != (bare.has_operand() ? 2U : 1U)) {
        refuse(image, line, words[0] + (bare.has_operand() ? " takes one operand" : " takes none"));
    }
    return bare.has_operand() ? bare.bits | operand_of(image, line, words[1]) : bare.bits;
}

} // namespace

callsim::Translation assemble(const std::filesystem::path& path, const callsim::FileReader& read) {
    Image image;
    image.machine = "tiny";
    image.files = {path.string()};

    std::vector<Words> statements;
    std::istringstream source{read(path)};
    std::uint32_t line = 1;
    for (std::string text; std::getline(source, text); ++line) {
        std::istringstream fields{text.substr(0, text.find(';'))};
        Words words{std::istream_iterator<std::string>{fields}, {}};
        const std::uint64_t address = statements.size() * sizeof(Word);
        if (!words.empty() && words[0].ends_with(':')) {
            words[0].pop_back();
            if (std::ranges::count(image.symbols, words[0], &Image::Symbol::name) != 0) {
                refuse(image, line, '"' + words[0] + "\" is defined twice");
            }
            image.symbols.push_back({words[0], address, true});
            words.erase(words.begin());
        }
        if (!words.empty()) {
            image.lines.push_back({address, sizeof(Word), 0, line});
            statements.push_back(words);
        }
    }

    for (std::size_t index = 0; index < statements.size(); ++index) {
        const Word word = encode(image, image.lines[index].number, statements[index]);
        image.segments.resize(1);
        image.segments[0].bytes.push_back(static_cast<std::uint8_t>(word));
        image.segments[0].bytes.push_back(static_cast<std::uint8_t>(word >> 8));
    }
    return {image, {}, {}};
}

} // namespace tiny
