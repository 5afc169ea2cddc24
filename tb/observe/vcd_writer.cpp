#include "callsim/observe/wave_writer.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim {
namespace {

class VcdWriter : public WaveWriter {
public:
    explicit VcdWriter(OutputFile& file) : file_{file} {
        put("$version callsim $end\n$timescale 1ps $end\n");
    }

    void open_scope(const std::string& name) override { put("$scope module ", name, " $end\n"); }
    void close_scope() override { put("$upscope $end\n"); }

    void declare(const std::string& name, unsigned width) override {
        // An identifier is a number written with the 94 printable characters.
        std::string code;
        for (std::size_t rest = codes_.size(); code.empty() || rest != 0; rest /= 94) {
            code += static_cast<char>('!' + rest % 94);
        }
        put(fmt::format("$var {} {} {} {} $end\n", width == 0 ? "string" : "wire",
                        std::max(width, 1U), code, name));
        codes_.push_back(code + '\n');
    }

    void set_time(std::uint64_t time) override {
        if (!std::exchange(has_begun_, true)) {
            put("$enddefinitions $end\n");
        }
        if (buffer_.size() > flush_size) {
            finish();
        }
        put("#", fmt::format_int{time}.c_str(), "\n");
    }

    void change_bits(unsigned signal, std::string_view digits) override {
        if (digits.size() == 1) {
            return put(digits, codes_[signal]);
        }
        // A reader pads a value that starts with x with more of them.
        const std::size_t first = std::min(digits.find_first_not_of('0'), digits.size() - 1);
        digits.remove_prefix(first != 0 && digits[first] == 'x' ? first - 1 : first);
        put("b", digits, " ", codes_[signal]);
    }

    /// Strings are GTKWave's extension, in which a value is one word.
    void change_text(unsigned signal, std::string_view text) override {
        put("s");
        for (const unsigned char letter : text.empty() ? " " : text) {
            if (letter > ' ' && letter != '\\') {
                buffer_ += static_cast<char>(letter);
            } else {
                fmt::format_to(std::back_inserter(buffer_), "\\{:03o}", letter);
            }
        }
        put(" ", codes_[signal]);
    }

    void finish() override {
        file_.write(buffer_);
        buffer_.clear();
    }

private:
    static constexpr std::size_t flush_size = 65536;

    void put(const auto&... pieces) { ((buffer_ += pieces), ...); }

    OutputFile& file_;
    std::string buffer_;
    std::vector<std::string> codes_;
    bool has_begun_ = false;
};

} // namespace

std::unique_ptr<WaveWriter> make_vcd_writer(OutputFile& file) {
    return std::make_unique<VcdWriter>(file);
}

} // namespace callsim
