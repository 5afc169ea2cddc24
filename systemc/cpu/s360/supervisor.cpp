#include "callsim/cpu/s360/supervisor.hpp"

#include "callsim/cpu/s360/byte_stream.hpp"
#include "callsim/cpu/s360/isa/ebcdic.hpp"

#include <fmt/format.h>

namespace callsim::s360 {
namespace {

void write_console(Datapath& d, unsigned byte) {
    d.await_free();
    d.storage.write(console_address, 4, with_byte(0, 0, byte));
    d.step("write to the console");
}

/// r1 points at the message's length, which counts itself and a second halfword.
void write_to_operator(Datapath& d) {
    const Word list = d.gpr[1];
    d.mover.clear();
    const Word high = take_byte(d, list);
    const Word length = high << 8 | take_byte(d, list + 1);
    if (length < 4 || length > 0x7FFF) {
        return abend(d,
                     fmt::format("WTO's message has the length {}; it must count its own 4 bytes",
                                 static_cast<std::int16_t>(length)));
    }
    print_record(d, list + 4, length - 4);
}

/// r0 has the length. A negative r1 asks for storage; any other is an address to free.
void manage_main_storage(Datapath& d) {
    const Word bytes = d.gpr[0] & address_mask;
    if (!is_negative(d.gpr[1])) {
        if (!d.free_storage.give_back(d.gpr[1] & address_mask, bytes)) {
            abend(d, "FREEMAIN of storage that GETMAIN has not given (SA0A)");
        }
    } else if (const std::optional<Word> address = d.free_storage.take(bytes)) {
        d.gpr.write(1, *address);
    } else {
        abend(d, fmt::format("GETMAIN finds no {} free bytes (S80A); see memory.size", bytes));
    }
    d.step("update the list of free storage");
}

} // namespace

void serve(Datapath& d, unsigned number) {
    d.step("select the service");
    switch (static_cast<Service>(number)) {
    case Service::exit:
        return end_program(d);
    case Service::main_storage:
        return manage_main_storage(d);
    case Service::abend:
        return abend(d, fmt::format("the program ends itself with ABEND U{:04}", d.gpr[1] & 0xFFF));
    case Service::write_to_operator:
        return write_to_operator(d);
    case Service::put_byte:
        return write_console(d, d.gpr[1]);
    case Service::get_byte:
        d.gpr.write(1, static_cast<Word>(read_console(d)));
        return d.step("r1 = the byte");
    }
    abend(d,
          fmt::format("SVC {} has no handler, and is not built in; 3, 10, 13, 35, 250 and 251 are",
                      number));
}

void end_program(Datapath& d) {
    // Many programs return without setting a code, and leave their own address in r15.
    const Word code = d.gpr[15] == d.entry ? 0 : d.gpr[15];
    d.stop = Stop{Stop::Reason::exit, d.instruction_address, {}, static_cast<std::int32_t>(code)};
}

void abend(Datapath& d, const std::string& reason) {
    d.stop = Stop{Stop::Reason::fault, d.instruction_address,
                  fmt::format("{}\nPSW     {:08X} {:08X}\n{}", reason, d.psw.left(), d.psw.right(),
                              d.gpr.as_text())};
}

void print_text(Datapath& d, std::string_view text) {
    for (const char byte : text) {
        write_console(d, static_cast<Byte>(byte));
    }
}

void print_record(Datapath& d, Word address, Word length) {
    d.mover.clear();
    std::string line;
    for (Word offset = 0; offset < length; ++offset) {
        const Byte code = latin1_of_ebcdic[take_byte(d, address + offset)];
        if (code >= 0xA0) {
            line += {static_cast<char>(0xC0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
        } else {
            line += code == 0 ? ' ' : code < ' ' || code > '~' ? '.' : static_cast<char>(code);
        }
    }
    line.erase(line.find_last_not_of(' ') + 1);
    print_text(d, line + '\n');
}

std::int32_t read_console(Datapath& d) {
    constexpr std::int32_t not_yet = -2;
    std::int32_t key = not_yet;
    while (key == not_yet) {
        d.await_free();
        d.storage.read(console_address, Transfer::Kind::read);
        d.step("read the console");
        key = static_cast<std::int32_t>(__builtin_bswap32(d.data()));
        d.step("test for a key");
    }
    return key;
}

} // namespace callsim::s360
