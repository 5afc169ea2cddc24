#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/boards/teletype.hpp"
#include "callsim/cpu/i8086/cpu.hpp"

namespace callsim::i8086 {

/// The console, clock and exit calls of DOS and the BIOS. Each vector leads to a few real
/// instructions, which read one of this device's ports. It then does the call's work in no time, on
/// the processor's registers and memory, and answers with the new AL. It knows no files.
class Dos : public Target {
public:
    static constexpr Address first_port = 0xE0;
    static constexpr Range handlers{0x500, 0x28};

    Dos(const sc_core::sc_module_name& name, Board& board, Cpu& cpu, Terminal& terminal,
        const Timing& timing);

    /// Writes the vectors, their handlers, and the program segment prefix.
    void install();

private:
    /// The call must be made again: nobody has typed yet.
    struct NoKeyYet {};

    void read(Address offset, std::span<unsigned char> bytes, Cycles now) override;
    bool write(Address, std::span<const unsigned char>, Cycles) override { return false; }

    void serve(Byte vector);
    // bios.cpp
    bool serve_screen(Byte function);
    bool serve_keyboard(Byte function);
    bool serve_clock(Byte function);
    /// Since midnight.
    [[nodiscard]] double seconds() const;
    void set_seconds(double seconds);

    bool serve_dos(Byte function);
    void direct_console();
    void print_string();
    void read_line();
    void read_handle();
    void write_handle();

    bool has_key();
    Byte next_key();
    void stop_with(std::string message);
    void return_flag(Word bit, bool value);
    [[nodiscard]] Word& reg(micro::Operand name) { return cpu_.registers[name]; }
    void set_al(Byte value) { cpu_.registers.write({micro::ax, 0, 0xFF}, value); }
    [[nodiscard]] Byte byte_at(Word segment, unsigned offset);
    [[nodiscard]] Word word_at(Word segment, unsigned offset);
    void store(Word segment, unsigned offset, std::string_view bytes);
    void store_word(Word segment, unsigned offset, Word value);

    Board& board_;
    Cpu& cpu_;
    Terminal& terminal_;
    Teletype keys_{terminal_};
    std::optional<Byte> key_ahead_;
    std::string line_; ///< what has been typed of a line so far
    Cycles now_ = 0;
    double clock_offset_ = 0; ///< in seconds
    Counter calls_{"calls"};
};

} // namespace callsim::i8086
