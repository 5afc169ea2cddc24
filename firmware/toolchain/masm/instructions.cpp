// Instructions. MASM tells from a name's definition what nasm must be told at each use.

#include "callsim/toolchain/masm/translator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace callsim::masm {
namespace {

std::string size_word(unsigned size) {
    return size == 1   ? "byte "
           : size == 2 ? "word "
           : size == 4 ? "dword "
           : size == 8 ? "qword "
                       : "";
}

} // namespace

/// In brackets, with the override that ASSUME calls for.
std::string Translator::memory_text(const Operand& operand) {
    std::string segment = operand.segment_register;
    if (segment.empty() && operand.address != nullptr && !is_com_) {
        const std::string usual = operand.has_bp ? "ss" : "ds";
        const auto holds_it = [&](const std::string& name) {
            const auto found = pass_.assumed.find(name);
            return found != pass_.assumed.end() && found->second == operand.address->segment;
        };
        const std::array<std::string, 5> choices = {usual, "ds", "ss", "es", "cs"};
        const auto* found = std::ranges::find_if(choices, holds_it);
        segment = found != choices.end()                          ? *found
                  : operand.address->segment == current_segment() ? "cs"
                                                                  : "ds";
        segment = segment == usual ? "" : segment;
    }
    return fmt::format("[{}{}{}]", segment, segment.empty() ? "" : ":", operand.text);
}

std::string Translator::transfer(const Token& mnemonic, const Operand& target) {
    if (target.is_memory()) {
        return (target.size == 4 || target.distance == "FAR" ? "far " : "") + memory_text(target);
    }
    const Symbol* label = target.address;
    if (label != nullptr &&
        (target.distance == "FAR" || (target.distance.empty() && label->is_far))) {
        return fmt::format("{}:{}", paragraph_of(label->segment), target.text);
    }
    if (label != nullptr && label->segment != current_segment() && !is_com_) {
        throw SyntaxError{mnemonic.column, "this label is in another segment, so it must be FAR"};
    }
    return (target.distance == "SHORT" ? "short " : "") + target.text;
}

void Translator::translate_instruction(Cursor& cursor) {
    pass_.code_segment = pass_.code_segment.value_or(current_segment());
    current_segment();
    std::string prefixes;
    while (is_among(cursor.peek().word, " REP REPE REPZ REPNE REPNZ LOCK ") &&
           cursor.rest().size() > 1) {
        prefixes += cursor.take().text + ' ';
    }
    if (cursor.peek().kind != Token::Kind::name || cursor.peek().word[0] == '.') {
        cursor.fail_expecting("an instruction, or a directive that is supported");
    }
    const Token mnemonic = cursor.take();
    std::vector<Operand> operands;
    for (bool has_more = !cursor.at_end(); has_more; has_more = cursor.accept(",")) {
        const std::size_t column = cursor.peek().column;
        const Operand& operand = operands.emplace_back(parse_operand(cursor));
        if (operand.is_bracketed && !operand.has_register && operand.address == nullptr &&
            operand.segment_register.empty() && segments_.size() > 1) {
            pass_.warnings.push_back(message(
                column, "warning",
                "this is read as an address, as in emu8086; MASM would need DS: before it"));
        }
    }

    std::string name = mnemonic.text;
    std::vector<std::string> texts;
    if (is_among(
            mnemonic.word,
            " MOVS CMPS LODS STOS SCAS XLAT ")) { // the operands tell only a size and a segment
        const auto sized = std::ranges::max_element(operands, {}, &Operand::size);
        name += sized != operands.end() && sized->size == 2 ? "w" : "b";
        if (!operands.empty() && !is_among(mnemonic.word, " STOS SCAS ")) {
            const std::string source =
                memory_text(mnemonic.word == "MOVS" ? operands.back() : operands.front());
            prefixes += source.size() > 3 && source[3] == ':' ? source.substr(1, 2) + ' ' : "";
        }
        operands.clear();
    } else if (mnemonic.word == "RET" && !pass_.procedures.empty() &&
               pass_.procedures.back().is_far) {
        name = "retf";
    } else if (is_among(mnemonic.word, " SHL SHR SAL SAR ROL ROR RCL RCR ") &&
               operands.size() == 2 && !operands[1].is_register && !operands[1].is_memory()) {
        prefixes =
            fmt::format("times {} ", operands[1].text); // as TASM and emu8086 do for the 8086
        operands[1].text = "1";
    }
    const bool is_transfer =
        mnemonic.word == "CALL" || mnemonic.word[0] == 'J' || mnemonic.word.starts_with("LOOP");
    const bool takes_address = is_among(mnemonic.word, " LEA LDS LES ");
    texts.reserve(operands.size());
    for (const Operand& operand : operands) {
        texts.push_back(is_transfer              ? transfer(mnemonic, operand)
                        : operand.is_register    ? operand.text
                        : mnemonic.word == "LEA" ? '[' + operand.text + ']'
                        : takes_address          ? memory_text(operand)
                        : operand.is_memory()    ? size_word(operand.size) + memory_text(operand)
                                                 : size_word(operand.size) + operand.text);
    }
    emit(fmt::format("{}{} {}", prefixes, name, fmt::join(texts, ",")));
}

} // namespace callsim::masm
