#include "callsim/boards/i8086/dos.hpp"

#include "callsim/toolchain/image/formats.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim::i8086 {
namespace {

using micro::ax, micro::bx, micro::cx, micro::dx, micro::ds;

constexpr std::array<Byte, 5> served_vectors = {0x10, 0x16, 0x20, 0x21, 0x1A};
constexpr Byte end_of_input = 0x1A;

} // namespace

Dos::Dos(const sc_core::sc_module_name& name, Board& board, Cpu& cpu, Terminal& terminal,
         const Timing& timing)
    : Target{name, served_vectors.size(), timing}, board_{board}, cpu_{cpu}, terminal_{terminal} {}

void Dos::install() {
    for (unsigned i = 0; i < served_vectors.size(); ++i) {
        const auto handler =
            static_cast<Word>(handlers.start + i * handlers.size / served_vectors.size());
        // sti / again: in al,port / jc again / iret
        store(0, handler, fmt::format("\xFB\xE4{}\x72\xFC\xCF", static_cast<char>(first_port + i)));
        store_word(0, served_vectors[i] * 4, handler);
    }
    // A final RET finds INT 20h at offset 0. Then come the top of memory, and an empty command
    // line.
    constexpr Word prefix = com_segment_start / 16;
    store_word(prefix, 0, 0x20CD);
    store_word(prefix, 2, 0xA000);
    store(prefix, 0x81, "\r");
    // CP/M's programs call offset 5. It jumps to: mov ah,cl / int 21h / ret
    store(prefix, 5, std::string_view{"\xE9\x4B\0", 3});
    store(prefix, 0x50, "\xCD\x21\xCB\x88\xCC\xCD\x21\xC3");
}

void Dos::read(Address offset, std::span<unsigned char> bytes, Cycles now) {
    now_ = now;
    reg(micro::flags) &= static_cast<Word>(~flag::carry);
    try {
        serve(served_vectors.at(offset));
        ++calls_;
    } catch (const NoKeyYet&) {
        reg(micro::flags) |= flag::carry;
    }
    std::ranges::fill(bytes, static_cast<Byte>(reg(ax)));
}

void Dos::serve(Byte vector) {
    const auto function = static_cast<Byte>(reg(ax) >> 8);
    const bool is_served = vector == 0x10   ? serve_screen(function)
                           : vector == 0x16 ? serve_keyboard(function)
                           : vector == 0x1A ? serve_clock(function)
                                            : serve_dos(vector == 0x20 ? 0 : function);
    if (!is_served) {
        stop_with(
            fmt::format("INT {:02X}h function {:02X}h is not served: there are no files and no "
                        "screen; use the console calls of INT 21h (01h, 02h, 09h, 0Ah, 4Ch)",
                        vector, function));
    }
}

bool Dos::serve_dos(Byte function) {
    const auto al = static_cast<Byte>(reg(ax));
    switch (function) {
    case 0x00:
    case 0x4C:
        cpu_.execution.request_stop({.reason = Stop::Reason::exit, .code = function == 0 ? 0 : al});
        break;
    case 0x01:
    case 0x07:
    case 0x08: {
        const Byte key = next_key();
        set_al(key);
        if (function == 0x01 && key != end_of_input) {
            terminal_.write(key);
        }
        break;
    }
    case 0x02:
        set_al(static_cast<Byte>(reg(dx)));
        terminal_.write(static_cast<Byte>(reg(dx)));
        break;
    case 0x06:
        direct_console();
        break;
    case 0x09:
        print_string();
        break;
    case 0x0A:
        read_line();
        break;
    case 0x0B:
        set_al(has_key() ? 0xFF : 0);
        break;
    case 0x0C: // Nothing that is typed ahead is thrown away, since it may be piped.
        return al == 0x01 || (al >= 0x06 && al <= 0x08) || al == 0x0A ? serve_dos(al) : true;
    case 0x2A: // Saturday, 1 January 2000.
        reg(cx) = 2000;
        reg(dx) = 0x0101;
        set_al(6);
        break;
    case 0x2C: {
        const auto hundredths = static_cast<unsigned>(seconds() * 100);
        reg(cx) = static_cast<Word>(hundredths / 360'000 << 8 | hundredths / 6000 % 60);
        reg(dx) = static_cast<Word>(hundredths / 100 % 60 << 8 | hundredths % 100);
        break;
    }
    case 0x2D:
        set_seconds((reg(cx) >> 8) * 3600 + (reg(cx) & 0xFF) * 60 + (reg(dx) >> 8) +
                    (reg(dx) & 0xFF) / 100.0);
        set_al(0);
        break;
    case 0x25:
        store_word(0, al * 4, reg(dx));
        store_word(0, al * 4 + 2, reg(ds));
        break;
    case 0x30: // Version 2.0, the first with handles.
        reg(ax) = 2;
        break;
    case 0x35:
        reg(bx) = word_at(0, al * 4);
        reg(micro::es) = word_at(0, al * 4 + 2);
        break;
    case 0x3F:
        read_handle();
        break;
    case 0x40:
        write_handle();
        break;
    default:
        return false;
    }
    return true;
}

void Dos::direct_console() {
    if (static_cast<Byte>(reg(dx)) != 0xFF) {
        serve_dos(0x02);
        return;
    }
    const bool is_typed = has_key();
    return_flag(flag::zero, !is_typed);
    set_al(is_typed ? next_key() : 0);
}

void Dos::print_string() {
    std::string text;
    for (Byte code = 0;
         (code = byte_at(reg(ds), reg(dx) + static_cast<unsigned>(text.size()))) != '$';) {
        if (text.size() == 0xFFFF) {
            return stop_with("INT 21h function 09h finds no \"$\" to end the string at DS:DX");
        }
        text += static_cast<char>(code);
    }
    for (const char code : text) {
        terminal_.write(code);
    }
    set_al('$');
}

/// The buffer at DS:DX has its capacity, then room for the length, the text and a CR.
void Dos::read_line() {
    const std::size_t capacity = byte_at(reg(ds), reg(dx));
    if (capacity == 0) {
        return;
    }
    for (Byte key = 0; (key = next_key()) != '\r' && key != end_of_input;) {
        const bool erases = key == '\b' || key == 0x7F;
        if (erases && !line_.empty()) {
            line_.pop_back();
            for (const char code : {'\b', ' ', '\b'}) {
                terminal_.write(code);
            }
        } else if (!erases && line_.size() + 1 < capacity) {
            line_ += static_cast<char>(key);
            terminal_.write(key);
        }
    }
    terminal_.write('\r');
    store(reg(ds), reg(dx) + 1, static_cast<char>(line_.size()) + line_ + '\r');
    line_.clear();
}

/// Reads up to the end of a line. The bytes are as they come, as from a redirected file.
void Dos::read_handle() {
    if (reg(bx) != 0) {
        return stop_with("INT 21h function 3Fh reads only handle 0: there are no files");
    }
    while (line_.size() < reg(cx) && !line_.ends_with('\n')) {
        Terminal::Key key{Terminal::Key::State::typed, key_ahead_.value_or(0)};
        if (!std::exchange(key_ahead_, std::nullopt)) {
            key = terminal_.read();
        } else if (key.code == '\r') {
            key.code = '\n';
        }
        if (key.state == Terminal::Key::State::not_yet) {
            throw NoKeyYet{};
        }
        if (key.state == Terminal::Key::State::ended) {
            break;
        }
        line_ += static_cast<char>(key.code);
        if (terminal_.is_keyboard()) {
            terminal_.write(key.code);
        }
    }
    store(reg(ds), reg(dx), line_);
    reg(ax) = static_cast<Word>(std::exchange(line_, {}).size());
    return_flag(flag::carry, false);
}

void Dos::write_handle() {
    if (reg(bx) != 1 && reg(bx) != 2) {
        return stop_with("INT 21h function 40h writes only handles 1 and 2: there are no files");
    }
    for (unsigned i = 0; i < reg(cx); ++i) {
        terminal_.write(byte_at(reg(ds), reg(dx) + i));
    }
    reg(ax) = reg(cx);
    return_flag(flag::carry, false);
}

bool Dos::has_key() {
    if (!key_ahead_) {
        if (const Terminal::Key key = keys_.read(); key.state != Terminal::Key::State::not_yet) {
            key_ahead_ = key.state == Terminal::Key::State::typed ? key.code : end_of_input;
        }
    }
    return key_ahead_.has_value();
}

Byte Dos::next_key() {
    if (!has_key()) {
        throw NoKeyYet{};
    }
    return *std::exchange(key_ahead_, std::nullopt);
}

void Dos::stop_with(std::string message) {
    cpu_.execution.request_stop({.reason = Stop::Reason::fault, .message = std::move(message)});
}

/// Changes the flags that IRET will restore.
void Dos::return_flag(Word bit, bool value) {
    const Word saved = word_at(reg(micro::ss), reg(micro::sp) + 4);
    store_word(reg(micro::ss), reg(micro::sp) + 4,
               static_cast<Word>(value ? saved | bit : saved & ~bit));
}

Byte Dos::byte_at(Word segment, unsigned offset) {
    Byte byte = 0;
    board_.peek(physical(segment, static_cast<Word>(offset)), {&byte, 1});
    return byte;
}

Word Dos::word_at(Word segment, unsigned offset) {
    return static_cast<Word>(byte_at(segment, offset) | byte_at(segment, offset + 1) << 8);
}

void Dos::store(Word segment, unsigned offset, std::string_view bytes) {
    for (const Byte byte : bytes) {
        board_.poke(physical(segment, static_cast<Word>(offset++)), {&byte, 1});
    }
}

void Dos::store_word(Word segment, unsigned offset, Word value) {
    store(segment, offset, std::string{static_cast<char>(value), static_cast<char>(value >> 8)});
}

} // namespace callsim::i8086
