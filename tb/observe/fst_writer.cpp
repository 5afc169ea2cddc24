#include "callsim/observe/wave_writer.hpp"

#include <gtkwave/fstapi.h>

#include <cerrno>

namespace callsim {
namespace {

class FstWriter : public WaveWriter {
public:
    explicit FstWriter(OutputFile& file) : file_{file} {
        if (file.draft_path().empty()) {
            file.fail(ESPIPE);
        }
        writer_.reset(fstWriterCreate(file.draft_path().c_str(), 1));
        if (!writer_) {
            file.fail(errno);
        }
        fstWriterSetTimescale(writer_.get(), -12);
        fstWriterSetPackType(writer_.get(), FST_WR_PT_LZ4);
        // Two runs give the same bytes.
        fstWriterSetDate(writer_.get(), "");
        fstWriterSetVersion(writer_.get(), "callsim");
    }

    void open_scope(const std::string& name) override {
        fstWriterSetScope(writer_.get(), FST_ST_VCD_MODULE, name.c_str(), nullptr);
    }
    void close_scope() override { fstWriterSetUpscope(writer_.get()); }

    void declare(const std::string& name, unsigned width) override {
        handles_.push_back(fstWriterCreateVar(writer_.get(),
                                              width == 0 ? FST_VT_GEN_STRING : FST_VT_VCD_WIRE,
                                              FST_VD_IMPLICIT, width, name.c_str(), 0));
    }

    void set_time(std::uint64_t time) override {
        // Left alone, the library would gather 128 MB before it wrote a block.
        if (++times_ % times_a_block == 0) {
            fstWriterFlushContext(writer_.get());
        }
        fstWriterEmitTimeChange(writer_.get(), time);
    }

    void change_bits(unsigned signal, std::string_view digits) override {
        fstWriterEmitValueChange(writer_.get(), handles_[signal], digits.data());
    }

    void change_text(unsigned signal, std::string_view text) override {
        fstWriterEmitVariableLengthValueChange(writer_.get(), handles_[signal],
                                               text.empty() ? "" : text.data(),
                                               static_cast<std::uint32_t>(text.size()));
    }

    void finish() override {
        // The library does not report a failed write, but errno keeps it.
        errno = 0;
        writer_.reset();
        if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
            file_.fail(errno);
        }
    }

private:
    /// Packing a block walks it at random, so one that fits the cache is much quicker.
    static constexpr std::uint64_t times_a_block = 1 << 12;

    OutputFile& file_;
    std::unique_ptr<void, decltype(&fstWriterClose)> writer_{nullptr, &fstWriterClose};
    std::vector<fstHandle> handles_;
    std::uint64_t times_ = 0;
};

} // namespace

std::unique_ptr<WaveWriter> make_fst_writer(OutputFile& file) {
    return std::make_unique<FstWriter>(file);
}

} // namespace callsim
