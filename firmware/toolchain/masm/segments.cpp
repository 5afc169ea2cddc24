// Segments become sections of one flat binary. In an .exe program each counts its offsets from 0.

#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/masm/translator.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim::masm {

std::string Translator::paragraph_of(std::size_t segment) {
    return fmt::format("{}paragraph{}", start::prefix, segment);
}

std::size_t Translator::segment_named(const std::string& name) {
    const auto found = std::ranges::find(segments_, name, &Segment::name);
    const auto index = static_cast<std::size_t>(found - segments_.begin());
    constexpr std::size_t most_segments = 256;
    if (found == segments_.end() && index == most_segments) {
        throw SyntaxError{1, fmt::format("a program is limited to {} segments", most_segments)};
    }
    if (found == segments_.end()) {
        segments_.push_back({name});
    }
    symbols_.insert_or_assign(name, Symbol{Symbol::Kind::segment, paragraph_of(index), index});
    return index;
}

/// What stands in no segment is code.
std::size_t Translator::current_segment() {
    if (pass_.open_segments.empty()) {
        pass_.open_segments = {0};
        enter_segment(0);
    }
    return pass_.open_segments.back();
}

void Translator::enter_segment(std::size_t segment) {
    if (pass_.place.line != 0) {
        emit(is_com_ && segment == code_segment_ ? "section .text"
                                                 : fmt::format("section s{}", segment));
    }
}

void Translator::begin_segment(const Token& name, Cursor& cursor) {
    const std::size_t segment = segment_named(name.word);
    for (; !cursor.at_end(); cursor.take()) {
        if (cursor.is("AT") || cursor.is("USE32")) {
            throw SyntaxError{
                cursor.peek().column,
                fmt::format("a segment with {} is not supported", cursor.peek().word)};
        }
        segments_[segment].is_stack = segments_[segment].is_stack || cursor.is("STACK");
    }
    segments_[segment].is_stack =
        segments_[segment].is_stack || name.word == "STACK"; // as in emu8086
    pass_.full_segments += pass_.assignments[name.word]++ == 0 ? 1 : 0;
    pass_.open_segments.push_back(segment);
    enter_segment(segment);
}

bool Translator::translate_segment_directive(Cursor& cursor) {
    const Token first = cursor.peek();
    const auto enter_simplified = [this](const std::string& name) {
        pass_.open_segments = {segment_named(name)};
        enter_segment(pass_.open_segments.back());
    };
    if (cursor.accept("ENDS")) {
        if (pass_.open_segments.empty()) {
            throw SyntaxError{first.column, "ENDS has no SEGMENT before it"};
        }
        pass_.open_segments.pop_back();
        if (!pass_.open_segments.empty()) {
            enter_segment(pass_.open_segments.back());
        }
        cursor.skip_rest();
    } else if (cursor.accept(".MODEL")) {
        set_model(cursor);
    } else if (cursor.accept(".CODE")) {
        enter_simplified("_TEXT");
        cursor.skip_rest();
    } else if (cursor.accept(".DATA") || cursor.accept(".DATA?") || cursor.accept(".CONST")) {
        enter_simplified("@DATA");
    } else if (cursor.accept(".STACK")) {
        segment_named("@DATA"); // the stack follows it
        enter_simplified("@STACK");
        segments_[current_segment()].is_stack = true;
        emit(fmt::format("times {} db 0", cursor.at_end() ? "1024" : parse_number(cursor)));
        pass_.open_segments.clear();
    } else if (cursor.accept(".STARTUP")) {
        const Token label{Token::Kind::name, "@Startup", "@STARTUP"};
        define_label(label, false);
        pass_.entry = operand_of_name(label);
        if (!is_com_) { // SS becomes the data's segment too
            for (const std::string& statement : {"mov dx," + paragraph_of(segment_named("@DATA")),
                                                 {"mov ds,dx"},
                                                 {"mov bx,ss"},
                                                 {"sub bx,dx"},
                                                 {"times 4 shl bx,1"},
                                                 {"cli"},
                                                 {"mov ss,dx"},
                                                 {"add sp,bx"},
                                                 {"sti"}}) {
                emit(statement);
            }
        }
    } else if (cursor.accept(".EXIT")) {
        current_segment();
        emit(cursor.at_end() ? "mov ah,4Ch" : "mov ax,4C00h+" + parse_number(cursor));
        emit("int 21h");
    } else if (cursor.accept("ASSUME")) {
        assume(cursor);
    } else if (cursor.accept("ORG")) {
        set_origin(cursor);
    } else {
        return false;
    }
    return true;
}

void Translator::set_model(Cursor& cursor) {
    if (!is_among(cursor.peek().word, " TINY SMALL COMPACT MEDIUM LARGE HUGE ")) {
        cursor.fail_expecting("TINY, SMALL, COMPACT, MEDIUM, LARGE or HUGE");
    }
    pass_.is_tiny = cursor.is("TINY");
    pass_.has_far_code = is_among(cursor.peek().word, " MEDIUM LARGE HUGE ");
    const std::size_t data = segment_named("@DATA");
    pass_.assumed = {{"cs", 0}, {"ds", data}, {"ss", data}};
    symbols_.insert_or_assign("DGROUP", symbols_.at("@DATA"));
    symbols_.insert_or_assign("@CODE", symbols_.at("_TEXT"));
    cursor.skip_rest();
}

void Translator::assume(Cursor& cursor) {
    do {
        if (cursor.accept("NOTHING")) {
            pass_.assumed.clear();
            continue;
        }
        if (!is_segment_register(cursor.peek().word)) {
            cursor.fail_expecting("a segment register");
        }
        const std::string name{static_cast<char>(cursor.take().word[0] - 'A' + 'a'), 's'};
        cursor.expect(":");
        pass_.assumed.erase(name);
        if (const Token held = cursor.take_name(); held.word != "NOTHING") {
            const Symbol* segment = find(held);
            if (segment == nullptr || segment->kind != Symbol::Kind::segment) {
                throw SyntaxError{held.column, held.text + " is not a segment"};
            }
            pass_.assumed[name] = segment->segment;
        }
    } while (cursor.accept(",") || !cursor.at_end());
}

void Translator::set_origin(Cursor& cursor) {
    const bool is_com_origin =
        cursor.rest().size() == 1 && is_among(cursor.peek().word, " 100H 0100H 256 0X100 ");
    pass_.has_com_origin = pass_.has_com_origin || is_com_origin;
    const std::string offset = parse_number(cursor);
    if (!is_com_ || !is_com_origin) {
        current_segment();
        emit(fmt::format("times {}-({})-($-$$) db 0", offset, is_com_ ? "100h" : "0"));
    }
}

/// Puts the sections in order, and has nasm work out where each begins.
void Translator::finish_segments() {
    std::string head;
    std::string tail;
    std::string paragraph = std::to_string(is_com_ ? com_segment_start / 16 : exe_segment);
    std::string stack = fmt::format("{} equ {}\n{} equ 0\n", start::ss, paragraph, start::sp);
    for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
        tail += fmt::format("{} equ {}\n", paragraph_of(segment), paragraph);
        if (is_com_ && segment == code_segment_) {
            continue;
        }
        const std::string size = fmt::format("{}size{}", start::prefix, segment);
        head += fmt::format("section s{} {}\n", segment, is_com_ ? "align=2" : "align=16 vstart=0");
        tail += fmt::format("section s{0}\n{1} equ $-$$\n%if {1} > 10000h\n%error a segment holds "
                            "more than 64 KiB\n%endif\n",
                            segment, size);
        paragraph = is_com_ ? paragraph : fmt::format("{}+({}+15)/16", paragraph_of(segment), size);
        if (segments_[segment].is_stack) {
            stack = fmt::format("{} equ {}\n{} equ {}\n", start::ss, paragraph_of(segment),
                                start::sp, size);
        }
    }
    const std::size_t code = pass_.entry && pass_.entry->address != nullptr
                                 ? pass_.entry->address->segment
                                 : pass_.code_segment.value_or(0);
    tail += stack + fmt::format("{} equ {}\n", start::cs, paragraph_of(code));
    tail +=
        fmt::format("section {}\n{} equ {}-$$+{}\n", is_com_ ? ".text" : fmt::format("s{}", code),
                    start::ip, pass_.entry ? pass_.entry->text : "$$", is_com_ ? "100h" : "0");
    pass_.text = head + pass_.text;
    if (pass_.place.line != 0) {
        emit(tail);
    }

    const bool has_segments = segments_.size() > 1;
    is_com_ = pass_.is_tiny || !has_segments || (pass_.has_com_origin && pass_.full_segments <= 1);
    code_segment_ = code;
}

} // namespace callsim::masm
