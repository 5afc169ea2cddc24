#pragma once

#include "callsim/observe/output_file.hpp"
#include "callsim/sim/probe.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace callsim {

/// One waveform format. Signals are declared first, and numbered in that order. Time is in
/// picoseconds and only goes forward.
class WaveWriter {
public:
    virtual ~WaveWriter() = default;

    virtual void open_scope(const std::string& name) = 0;
    virtual void close_scope() = 0;
    /// A width of 0 declares a string.
    virtual void declare(const std::string& name, unsigned width) = 0;

    virtual void set_time(std::uint64_t time) = 0;
    /// Digits are '0', '1' or 'x', one for each bit.
    virtual void change_bits(unsigned signal, std::string_view digits) = 0;
    virtual void change_text(unsigned signal, std::string_view text) = 0;
    virtual void finish() = 0;

    /// For a signal of up to 64 bits. By default it spells the value out for change_bits().
    virtual void change_value(unsigned signal, unsigned width, Bits bits);

protected:
    class Digits {
    public:
        Digits(unsigned width, Bits bits);
        [[nodiscard]] std::string_view text() const { return {all_.end() - width_, width_}; }

    private:
        std::array<char, 64> all_;
        unsigned width_;
    };
};

std::unique_ptr<WaveWriter> make_fst_writer(OutputFile& file);
std::unique_ptr<WaveWriter> make_vcd_writer(OutputFile& file);

} // namespace callsim
