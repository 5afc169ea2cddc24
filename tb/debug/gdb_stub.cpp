#include "callsim/debug/gdb_stub.hpp"

#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <utility>

namespace callsim::debug {
namespace {

constexpr std::size_t most_bytes_a_packet = 0x1000;

/// Takes a hexadecimal number and the character after it.
std::uint64_t take_hex(std::string_view& text) {
    std::uint64_t number = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number, 16).ptr;
    text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
    return number;
}

std::vector<unsigned char> bytes_from_hex(std::string_view text) {
    std::vector<unsigned char> bytes;
    for (; text.size() >= 2; text.remove_prefix(2)) {
        std::string_view pair = text.substr(0, 2);
        bytes.push_back(static_cast<unsigned char>(take_hex(pair)));
    }
    return bytes;
}

std::string hex_from_bytes(const auto& bytes) {
    std::string text;
    for (const auto byte : bytes) {
        text += fmt::format("{:02x}", byte & 0xFF);
    }
    return text;
}

} // namespace

bool GdbStub::serves(const Machine& machine) {
    return machine.name.starts_with("x86-");
}

GdbStub::GdbStub(Session& session)
    : session_{session}, monitor_{session}, cpu_{session.simulation().processor()},
      is_long_{session.simulation().program().machine->word.bytes == 8} {
    const std::size_t flags = cpu_.register_names().size() - 1;
    for (std::size_t index = 0; index <= flags; ++index) {
        registers_.push_back({index, is_long_ && index != flags ? 8U : 4U});
    }
    // For 64 bits GDB's order is not that of the encoding.
    constexpr std::array<std::size_t, 8> long_order{0, 3, 1, 2, 6, 7, 5, 4};
    for (std::size_t place = 0; is_long_ && place < long_order.size(); ++place) {
        registers_[place].index = long_order[place];
    }
}

std::string GdbStub::answer(std::string_view request) {
    switch (request.empty() ? '\0' : request[0]) {
    case '?':
        return "S05";
    case 'g':
        return read_registers();
    case 'P':
        return write_register(request.substr(1));
    case 'm':
    case 'M':
        return access_memory(request);
    case 'Z':
    case 'z':
        return change_breakpoint(request);
    case 'c':
    case 'C':
    case 's':
    case 'S':
        return stop_reply(
            session_.run_until([steps = (request[0] | 0x20) == 's'] { return steps; }));
    case 'q':
        return query(request);
    case 'D':
        is_detached_ = true;
        [[fallthrough]];
    case 'k':
        is_over_ = true;
        return "OK";
    case 'H':
        return "OK";
    default:
        return "";
    }
}

std::string GdbStub::query(std::string_view request) {
    constexpr std::string_view monitor = "qRcmd,";
    if (request.starts_with("qSupported")) {
        return fmt::format("PacketSize={:x};qXfer:features:read+;swbreak+", most_bytes_a_packet);
    }
    if (request.starts_with("qXfer:features:read:target.xml:")) {
        return fmt::format(
            "l<target><architecture>i386{}</architecture><osabi>none</osabi></target>",
            is_long_ ? ":x86-64" : "");
    }
    if (!request.starts_with(monitor)) {
        return "";
    }
    const std::vector<unsigned char> line = bytes_from_hex(request.substr(monitor.size()));
    try {
        // Anything that runs the program would leave GDB's own picture of it behind.
        const std::string command{line.begin(), line.end()};
        return hex_from_bytes(command.starts_with("stack") ? monitor_.execute(command)
                                                           : monitor_.position());
    } catch (const InputError& error) {
        return hex_from_bytes(std::string{error.what()} + "\n");
    }
}

/// A fault first stops the program, so that it can be examined, and ends it when it is resumed.
std::string GdbStub::stop_reply(const Session::Pause& pause) {
    switch (pause.reason) {
    case Session::Pause::Reason::watchpoint:
        return fmt::format("T05watch:{:x};", pause.watched);
    case Session::Pause::Reason::breakpoint:
        return "T05swbreak:;";
    case Session::Pause::Reason::interrupted:
        // GDB must not find an instruction half done.
        return session_.run_until([] { return true; }).reason == Session::Pause::Reason::ended
                   ? stop_reply({Session::Pause::Reason::ended})
                   : "S02";
    case Session::Pause::Reason::ended:
        if (const Stop& stop = *session_.ending();
            stop.reason == Stop::Reason::exit || stop.reason == Stop::Reason::halt) {
            return fmt::format("W{:02x}", stop.code & 0xFF);
        }
        return std::exchange(has_shown_fault_, true) ? "X0b" : "S0b";
    default:
        return "S05";
    }
}

std::string GdbStub::read_registers() const {
    std::string text;
    for (const Register& each : registers_) {
        const bool is_pc = &each == &registers_.back() - 1;
        const auto bytes = std::bit_cast<std::array<unsigned char, 8>>(
            is_pc ? session_.pc() : cpu_.read_register(each.index));
        text += hex_from_bytes(std::span{bytes}.first(each.bytes));
    }
    return text;
}

/// GDB also writes registers that the cores lack; those are ignored.
std::string GdbStub::write_register(std::string_view request) {
    const std::uint64_t number = take_hex(request);
    std::vector<unsigned char> bytes = bytes_from_hex(request);
    bytes.resize(sizeof(std::uint64_t));
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    if (number < registers_.size()) {
        cpu_.write_register(registers_[number].index, value);
    }
    if (number == registers_.size() - 2) {
        session_.move_pc(value);
    }
    return "OK";
}

std::string GdbStub::access_memory(std::string_view request) {
    const bool writes = request[0] == 'M';
    request.remove_prefix(1);
    const Address address = take_hex(request);
    const std::size_t count = std::min<std::size_t>(take_hex(request), most_bytes_a_packet);
    if (writes) {
        const std::vector<unsigned char> bytes = bytes_from_hex(request);
        return session_.simulation().board().poke(address, bytes) == count ? "OK" : "E01";
    }
    const std::vector<unsigned char> bytes = session_.read(address, count);
    return bytes.empty() ? "E01" : hex_from_bytes(bytes);
}

std::string GdbStub::change_breakpoint(std::string_view request) {
    constexpr std::uint64_t write_watchpoint = 2;
    const bool adds = request[0] == 'Z';
    request.remove_prefix(1);
    const std::uint64_t kind = take_hex(request);
    const Address address = take_hex(request);
    const auto bytes =
        static_cast<unsigned>(std::min<std::size_t>(take_hex(request), most_bytes_a_packet));
    if (kind > write_watchpoint) {
        return "";
    }
    if (kind == write_watchpoint) {
        adds ? void(session_.watches[address] = {bytes}) : void(session_.watches.erase(address));
    } else {
        adds ? void(session_.breakpoints.insert(address))
             : void(session_.breakpoints.erase(address));
    }
    return "OK";
}

} // namespace callsim::debug
