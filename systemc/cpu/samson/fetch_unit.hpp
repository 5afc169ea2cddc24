#pragma once

#include "callsim/cpu/samson/bus_interface.hpp"
#include "callsim/cpu/samson/isa/instructions.hpp"
#include "callsim/sim/reset_state.hpp"

namespace callsim::samson {

/// The program counter and a queue of two aligned lines of code. A jump empties the queue.
class FetchUnit : public sc_core::sc_module {
public:
    FetchUnit(const sc_core::sc_module_name& name, BusInterface& bus)
        : sc_module{name}, bus_{bus} {}

    [[nodiscard]] Word pc() const { return base_ + position_; }

    void jump(Word target) {
        position_ = target % line_bytes;
        base_ = target - position_;
        arrived_ = requested_ = 0;
    }

    /// Stalls until the next instruction's first byte is in the queue.
    std::uint8_t next_opcode() {
        await(1);
        return queue_[position_];
    }

    /// Stalls until all of it is, and takes it.
    Instruction take_instruction() { return take_instruction(encoding_of(next_opcode())); }
    [[gnu::always_inline]] Instruction take_instruction(const Encoding& encoding) {
        await(encoding.length);
        const Instruction instruction = decode(encoding, eight_bytes_at(position_ + 1));
        consume(encoding.length);
        return instruction;
    }

    /// Likewise for a procedure's header.
    std::uint64_t take_line() {
        await(line_bytes);
        const std::uint64_t line = eight_bytes_at(position_);
        consume(line_bytes);
        return line;
    }

    /// Starts on the next line, if the queue runs low and the bus is free.
    void prefetch() {
        if (requested_ <= position_ + low_water && requested_ < 2 * line_bytes && bus_.is_free()) {
            request_line();
        }
    }

    void show(Cycles now);

private:
    /// One-byte instructions use up this many bytes while a line is on its way.
    static constexpr Word low_water = BusInterface::shortest_transfer - 1;

    void await(Word bytes) {
        if (position_ + bytes > arrived_) {
            refill(bytes);
        }
    }
    [[nodiscard]] std::uint64_t eight_bytes_at(Word position) const {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, &queue_[position], sizeof bytes);
        return bytes;
    }
    void consume(Word bytes) {
        for (position_ += bytes; position_ >= line_bytes; position_ -= line_bytes) {
            std::memcpy(queue_.data(), &queue_[line_bytes], line_bytes);
            base_ += line_bytes;
            arrived_ -= line_bytes;
            requested_ -= line_bytes;
        }
    }
    void refill(Word bytes);
    bool request_line();

    BusInterface& bus_;
    std::array<std::uint8_t, std::size_t{2} * line_bytes> queue_{};
    Word base_ = 0;     ///< the address of the first line
    Word position_ = 0; ///< these three count bytes from there
    Word arrived_ = 0;
    Word requested_ = 0;
    ResetState state_{base_, position_, arrived_, requested_};

    Probe pc_probe_{"pc", 32, "The program counter"};
    Probe queued_probe_{"queued_bytes", 5, "The bytes of code in the queue or on their way"};
};

} // namespace callsim::samson
