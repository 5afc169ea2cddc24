// GTKWave's FST format. No distribution packages a library that writes it, and the one inside
// Verilator is private. A file is a header, blocks of changes, the widths and the hierarchy.

#include "callsim/observe/wave_writer.hpp"

#include <lz4.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numbers>
#include <optional>
#include <unordered_map>
#include <utility>

namespace callsim {
namespace {
namespace fst {

enum class Block : char { header = 0, widths = 3, hierarchy = 6, changes = 8 };

constexpr char module = 0;
constexpr char wire = 16;
constexpr char string = 21;
constexpr char no_direction = 0;
constexpr char scope = '\xfe';
constexpr char end_of_scope = '\xff';
constexpr char picoseconds = -12;
constexpr char packed_by_lz4 = '4';
constexpr std::uint32_t width_of_string = 0xffffffff;

void put_fixed(std::string& bytes, std::uint64_t number) {
    for (int shift = 56; shift >= 0; shift -= 8) {
        bytes += static_cast<char>(number >> shift);
    }
}

constexpr std::size_t longest_number = 10;

/// Unsigned LEB128. Returns its end.
[[gnu::always_inline]] inline char* put_number(char* place, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        *place++ = static_cast<char>(number | 0x80);
    }
    *place++ = static_cast<char>(number);
    return place;
}

void put_number(std::string& bytes, std::uint64_t number) {
    std::array<char, longest_number> encoded{};
    bytes.append(encoded.data(), put_number(encoded.data(), number));
}

/// Signed LEB128.
void put_signed(std::string& bytes, std::int64_t number) {
    for (; number < -0x40 || number >= 0x40; number >>= 7) {
        bytes += static_cast<char>(number | 0x80);
    }
    bytes += static_cast<char>(number & 0x7f);
}

/// Eight digits to a byte, from the left.
char* put_bits(char* place, std::string_view digits) {
    for (std::size_t first = 0; first < digits.size(); first += 8) {
        unsigned byte = 0;
        for (std::size_t at = first; at < first + 8; ++at) {
            byte = byte << 1 | (at < digits.size() ? digits[at] & 1 : 0);
        }
        *place++ = static_cast<char>(byte);
    }
    return place;
}

/// The same from a number. It needs room for eight bytes.
char* put_bits(char* place, unsigned width, std::uint64_t value) {
    static_assert(std::endian::native == std::endian::little);
    const std::uint64_t from_left = __builtin_bswap64(value << (64 - width));
    std::memcpy(place, &from_left, sizeof from_left);
    return place + (width + 7) / 8;
}

/// Bytes that are added a few at a time, with one check of the room for each few.
class Stream {
public:
    /// `fill` gets a place for so many bytes, and returns the end of those that it has put.
    template <typename Fill>
    [[gnu::always_inline]] void add(std::size_t most, const Fill& fill) {
        if (size_ + most > bytes_.size()) [[unlikely]] {
            bytes_.resize(2 * (size_ + most));
        }
        char* const first = bytes_.data();
        size_ = fill(first + size_) - first;
    }
    [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), size_}; }
    void clear() { size_ = 0; }

private:
    std::string bytes_;
    std::size_t size_ = 0;
};

std::string lz4(std::string_view plain) {
    const int size = static_cast<int>(plain.size());
    std::string packed(LZ4_compressBound(size), '\0');
    packed.resize(
        LZ4_compress_default(plain.data(), packed.data(), size, static_cast<int>(packed.size())));
    return packed;
}

/// Readers take bytes that are no shorter for the plain ones.
std::string deflated_if_shorter(std::string_view plain) {
    std::string packed(plain.size(), '\0');
    uLongf size = packed.size();
    const int status =
        compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                  reinterpret_cast<const Bytef*>(plain.data()), plain.size(), Z_BEST_SPEED);
    return status == Z_OK && size < plain.size() ? packed.substr(0, size) : std::string{plain};
}

std::string block(Block kind, const std::string& body) {
    std::string bytes{static_cast<char>(kind)};
    put_fixed(bytes, body.size() + 8);
    return bytes + body;
}

} // namespace fst

class alignas(64) FstWriter : public WaveWriter {
public:
    explicit FstWriter(OutputFile& file) : file_{file} {
        // The header is filled in last.
        if (file.draft_path().empty()) {
            file.fail(ESPIPE);
        }
        file_.write(header());
    }

    void open_scope(const std::string& name) override {
        hierarchy_ += {fst::scope, fst::module};
        hierarchy_ += name;
        hierarchy_.append(2, '\0'); // ends the name, and the empty name of the module's type
        ++scopes_;
    }

    void close_scope() override { hierarchy_ += fst::end_of_scope; }

    void declare(const std::string& name, unsigned width) override {
        hierarchy_ += {width == 0 ? fst::string : fst::wire, fst::no_direction};
        hierarchy_ += name;
        hierarchy_ += '\0';
        fst::put_number(hierarchy_, width);
        fst::put_number(hierarchy_, 0); // not an alias
        fst::put_number(widths_, width == 0 ? fst::width_of_string : width);
        signals_.push_back({.place = digits_.size(), .width = width});
        digits_.append(width, 'x');
    }

    void set_time(std::uint64_t time) override {
        if (times_ == 0) {
            first_time_ = time;
            return begin_block(time);
        }
        if (times_ == times_a_block) {
            write_block();
            begin_block(time_);
        }
        add_time_step(time - time_);
        time_ = time;
        ++times_;
    }

    void change_bits(unsigned number, std::string_view digits) override {
        Signal& signal = signals_[number];
        digits.copy(&digits_[signal.place], digits.size());
        signal.latest.reset();
        put_digits(signal, digits, digits.find('x') != std::string_view::npos);
    }

    void change_value(unsigned number, unsigned width, Bits bits) override {
        Signal& signal = signals_[number];
        signal.latest = bits;
        if (bits.unknown << (64 - width) != 0) {
            return put_digits(signal, Digits{width, bits}.text(), true);
        }
        const std::uint64_t gap = take_gap(signal);
        signal.changes.add(fst::longest_number + sizeof bits.value, [&](char* place) {
            return width == 1 ? fst::put_number(place, gap << 2 | (bits.value & 1) << 1)
                              : fst::put_bits(fst::put_number(place, gap << 1), width, bits.value);
        });
    }

    void change_text(unsigned number, std::string_view text) override {
        Signal& signal = signals_[number];
        const std::uint64_t gap = take_gap(signal);
        signal.changes.add(2 * fst::longest_number + text.size(), [&](char* place) {
            place = fst::put_number(fst::put_number(place, gap << 1), text.size());
            return place + text.copy(place, text.size());
        });
    }

    void finish() override {
        write_block();
        write_declarations();
        file_.flush();
        std::fstream draft{file_.draft_path(), std::ios::in | std::ios::out | std::ios::binary};
        if (!(draft << header()).flush()) {
            file_.fail(errno);
        }
    }

private:
    static constexpr std::uint64_t times_a_block = 1 << 13;

    struct Signal {
        std::size_t place; ///< in digits_
        unsigned width;
        std::optional<Bits> latest{}; ///< a value that digits_ does not have yet
        std::uint64_t last_time = 0;  ///< of a change, counted in the block's times
        fst::Stream changes{};
    };

    void put_digits(Signal& signal, std::string_view digits, bool has_unknown) {
        const std::uint64_t gap = take_gap(signal);
        signal.changes.add(fst::longest_number + digits.size(), [&](char* place) {
            if (digits.size() == 1) {
                return fst::put_number(place, has_unknown ? gap << 4 | 1
                                                          : gap << 2 | (digits[0] & 1) << 1);
            }
            place = fst::put_number(place, gap << 1 | (has_unknown ? 1 : 0));
            return has_unknown ? place + digits.copy(place, digits.size())
                               : fst::put_bits(place, digits);
        });
    }

    void add_time_step(std::uint64_t step) {
        time_steps_.add(fst::longest_number,
                        [step](char* place) { return fst::put_number(place, step); });
    }

    /// A change says how many of the block's times have passed since the signal's last.
    std::uint64_t take_gap(Signal& signal) const {
        return times_ - 1 - std::exchange(signal.last_time, times_ - 1);
    }

    /// A block starts at the time where the one before it ends.
    void begin_block(std::uint64_t time) {
        block_time_ = time_ = time;
        times_ = 1;
        time_steps_.clear();
        add_time_step(time);
        for (Signal& signal : signals_) {
            if (const auto bits = std::exchange(signal.latest, std::nullopt)) {
                Digits{signal.width, *bits}.text().copy(&digits_[signal.place], signal.width);
            }
            signal.last_time = 0;
            signal.changes.clear();
        }
        block_digits_ = digits_;
    }

    void write_block() {
        std::uint64_t unpacked_size = 0;
        for (const Signal& signal : signals_) {
            unpacked_size += signal.changes.bytes().size();
        }
        std::string body;
        for (const std::uint64_t field : {block_time_, time_, unpacked_size}) {
            fst::put_fixed(body, field);
        }
        const std::string digits = fst::deflated_if_shorter(block_digits_);
        for (const std::size_t field : {block_digits_.size(), digits.size(), signals_.size()}) {
            fst::put_number(body, field);
        }
        body += digits;
        put_changes(body);
        const std::string steps = fst::deflated_if_shorter(time_steps_.bytes());
        body += steps;
        fst::put_fixed(body, time_steps_.bytes().size());
        fst::put_fixed(body, steps.size());
        fst::put_fixed(body, times_);
        file_.write(fst::block(fst::Block::changes, body));
        ++blocks_;
    }

    /// Each signal's changes, and then an index of them. In the index an even number skips signals
    /// that did not change. An odd one gives the distance from the changes before, or, if it is
    /// negative, an earlier signal that changed alike.
    void put_changes(std::string& body) const {
        fst::put_number(body, signals_.size());
        std::size_t last_start = body.size();
        body += fst::packed_by_lz4;

        std::string index;
        std::unordered_map<std::string_view, std::int64_t> seen;
        const auto is_changed = [](const Signal& signal) {
            return !signal.changes.bytes().empty();
        };
        for (auto signal = signals_.begin(); signal != signals_.end();) {
            if (const auto next = std::find_if(signal, signals_.end(), is_changed);
                next != signal) {
                fst::put_number(index, (next - signal) * 2);
                signal = next;
                continue;
            }
            const std::string_view changes = signal->changes.bytes();
            const auto [first, is_new] = seen.emplace(changes, ++signal - signals_.begin());
            if (!is_new) {
                fst::put_signed(index, -first->second * 2 + 1);
                continue;
            }
            fst::put_signed(index, static_cast<std::int64_t>(body.size() - last_start) * 2 + 1);
            last_start = body.size();
            const std::string packed = fst::lz4(changes);
            const bool is_shorter = packed.size() < changes.size();
            fst::put_number(body, is_shorter ? changes.size() : 0);
            body += is_shorter ? std::string_view{packed} : changes;
        }
        body += index;
        fst::put_fixed(body, index.size());
    }

    void write_declarations() {
        std::string widths;
        fst::put_fixed(widths, widths_.size());
        fst::put_fixed(widths, signals_.size());
        file_.write(fst::block(fst::Block::widths, widths + fst::deflated_if_shorter(widths_)));

        std::string hierarchy;
        fst::put_fixed(hierarchy, hierarchy_.size());
        file_.write(fst::block(fst::Block::hierarchy, hierarchy + fst::lz4(hierarchy_)));
    }

    [[nodiscard]] std::string header() const {
        std::string body;
        fst::put_fixed(body, first_time_);
        fst::put_fixed(body, time_);
        // This tells a reader the host's byte order.
        body.append(std::bit_cast<std::array<char, 8>>(std::numbers::e).data(), 8);
        fst::put_fixed(body, 0); // the writer's memory
        fst::put_fixed(body, scopes_);
        fst::put_fixed(body, signals_.size()); // with aliases
        fst::put_fixed(body, signals_.size());
        fst::put_fixed(body, blocks_);
        body += fst::picoseconds;
        body += "callsim";
        // The date stays empty, so two runs give the same bytes. The language and the offset of
        // time are 0.
        body.resize(321);
        return fst::block(fst::Block::header, body);
    }

    OutputFile& file_;
    std::string hierarchy_;
    std::string widths_;
    std::uint64_t scopes_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t first_time_ = 0;
    std::uint64_t time_ = 0;
    std::vector<Signal> signals_;
    std::string digits_; ///< of all signals, now

    std::uint64_t block_time_ = 0;
    std::string block_digits_; ///< digits_ at the block's start, for readers that begin there
    std::uint64_t times_ = 0;
    fst::Stream time_steps_;
};

} // namespace

std::unique_ptr<WaveWriter> make_fst_writer(OutputFile& file) {
    return std::make_unique<FstWriter>(file);
}

} // namespace callsim
