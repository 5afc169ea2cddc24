// The teaching instructions, as Penn State's ASSIST defined them.

#include "callsim/cpu/s360/byte_stream.hpp"
#include "callsim/cpu/s360/isa/ebcdic.hpp"
#include "callsim/cpu/s360/supervisor.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace {

void store_text(Datapath& d, Word address, std::string_view latin1) {
    d.mover.clear();
    for (Word offset = 0; offset < latin1.size(); ++offset) {
        make_byte(d, address + offset, ebcdic_of_latin1[static_cast<Byte>(latin1[offset])],
                  offset + 1 == latin1.size());
    }
}

void decimal_output(Datapath& d) {
    store_text(d, d.working[Datapath::Register::h],
               fmt::format("{:12}", static_cast<std::int32_t>(d.gpr[d.working.r1_field()])));
}

void decimal_input(Datapath& d) {
    constexpr unsigned most_digits = 9;
    d.mover.clear();
    Word address = d.working[Datapath::Register::h];
    Byte code = latin1_of_ebcdic[take_byte(d, address)];
    const auto advance = [&] { code = latin1_of_ebcdic[take_byte(d, ++address)]; };
    while (code == ' ') {
        advance();
    }
    const bool is_minus_sign = code == '-';
    if (code == '+' || code == '-') {
        advance();
    }
    Word value = 0;
    unsigned digits = 0;
    while (code >= '0' && code <= '9') {
        value = value * 10 + (code - '0');
        ++digits;
        advance();
    }
    d.psw.condition = 3;
    if (digits != 0 && digits <= most_digits) {
        d.gpr.write(d.working.r1_field(), is_minus_sign ? 0 - value : value);
        d.psw.condition = sign_condition(d.gpr[d.working.r1_field()]);
    }
    d.step("R1 = the number; set CC");
    d.gpr.write(1, address & address_mask);
    d.step("r1 = where the scan stopped");
}

/// Of more than eight digits, the first eight are taken.
void hexadecimal_input(Datapath& d) {
    d.mover.clear();
    Word address = d.working[Datapath::Register::h];
    while (take_byte(d, address) == ebcdic_blank) {
        ++address;
    }
    Word value = 0;
    d.psw.condition = 3;
    for (const Word end = address + 8; address != end; ++address) {
        const std::size_t digit = std::string_view{"0123456789ABCDEF"}.find(
            static_cast<char>(latin1_of_ebcdic[take_byte(d, address)]));
        if (digit == std::string_view::npos) {
            break;
        }
        value = value << 4 | static_cast<Word>(digit);
        d.psw.condition = sign_condition(value);
    }
    if (d.psw.condition != 3) {
        d.gpr.write(d.working.r1_field(), value);
    }
    d.step("R1 = the number; set CC");
    d.gpr.write(1, address & address_mask);
    d.step("r1 = where the scan stopped");
}

/// The first byte moves the paper. A line that is to be overprinted comes on a line of its own.
void print_with_carriage_control(Datapath& d, Word address, Word length) {
    d.mover.clear();
    const Byte control = length == 0 ? ' ' : latin1_of_ebcdic[take_byte(d, address)];
    print_text(d, control == '0' ? "\n" : control == '-' ? "\n\n" : control == '1' ? "\f" : "");
    print_record(d, address + 1, std::max<Word>(length, 1) - 1);
}

void read_record(Datapath& d, Word length) {
    std::int32_t key = read_console(d);
    d.psw.condition = key < 0 ? 1 : 0;
    if (key < 0) {
        return;
    }
    std::string line;
    for (std::int32_t last = 0; key >= 0 && key != '\n'; last = key, key = read_console(d)) {
        if (line.size() > length || key == '\r') {
            continue;
        }
        if ((last == 0xC2 || last == 0xC3) && (key & 0xC0) == 0x80) { // UTF-8 for Latin-1
            line.back() = static_cast<char>(last << 6 | (key & 0x3F));
        } else {
            line += key == '\t' ? ' ' : static_cast<char>(key);
        }
    }
    line.resize(length, ' ');
    store_text(d, d.working[Datapath::Register::h], line);
}

void dump_storage(Datapath& d, Word length) {
    constexpr Word row_bytes = 32;
    const Word start = d.working[Datapath::Register::h];
    for (Word row = start / row_bytes * row_bytes; row < start + length; row += row_bytes) {
        std::string words;
        std::string text;
        for (Word address = row; address < row + row_bytes; address += 4) {
            const Word word = d.read(address);
            words += fmt::format(" {:08X}", word);
            for (Word byte = 0; byte < 4; ++byte) {
                const Byte code = latin1_of_ebcdic[byte_of(word, byte)];
                text += code < ' ' || code > '~' ? '.' : static_cast<char>(code);
            }
        }
        print_text(d, fmt::format("{:06X} {}  *{}*\n", row, words, text));
    }
}

void transfer_record(Datapath& d) {
    const Word length = d.working[Datapath::Register::l];
    if (d.working.r1_field() == xread.function) {
        read_record(d, length);
    } else if (d.working.r1_field() == xprnt.function) {
        (d.obeys_carriage_control ? print_with_carriage_control
                                  : print_record)(d, d.working[Datapath::Register::h], length);
    } else if (d.working.r1_field() == xdump.function) {
        dump_storage(d, length);
    } else {
        raise_operation(record_opcode);
    }
}

void dump_registers(Datapath& d) {
    const std::string code =
        d.obeys_carriage_control ? fmt::format(", condition code {}", d.psw.condition) : "";
    print_text(
        d, fmt::format("XDUMP at {:06X}{}\n{}\n", d.instruction_address, code, d.gpr.as_text()));
}

} // namespace

void teach(Datapath& d) {
    switch (d.working.opcode()) {
    case record_opcode:
        return transfer_record(d);
    case dump_registers_opcode:
        return dump_registers(d);
    case find_encoding("XDECO")->opcode:
        return decimal_output(d);
    case find_encoding("XHEXI")->opcode:
        return hexadecimal_input(d);
    case find_encoding("XHEXO")->opcode:
        return store_text(d, d.working[Datapath::Register::h],
                          fmt::format("{:08X}", d.gpr[d.working.r1_field()]));
    default:
        return decimal_input(d);
    }
}

} // namespace callsim::s360
