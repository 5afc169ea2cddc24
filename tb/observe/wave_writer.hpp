#pragma once

#include "callsim/observe/output_file.hpp"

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
};

std::unique_ptr<WaveWriter> make_fst_writer(OutputFile& file);
std::unique_ptr<WaveWriter> make_vcd_writer(OutputFile& file);

} // namespace callsim
