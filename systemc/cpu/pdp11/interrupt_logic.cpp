#include "callsim/cpu/pdp11/interrupt_logic.hpp"

#include "callsim/cpu/pdp11/decoder.hpp"
#include "callsim/cpu/pdp11/register_file.hpp"

#include <algorithm>

namespace callsim::pdp11 {

void InterruptLogic::connect(InterruptLine& line, Input input) {
    constexpr std::array<Word, 3> vectors = {power_fail_vector, irq2_vector, irq3_vector};
    add({&line, input, vectors.at(static_cast<std::size_t>(input)), 0});
}

void InterruptLogic::connect_vectored(InterruptLine& line, Word vector, Cycles waits) {
    add({&line, Input::vectored, vector, waits});
}

void InterruptLogic::add(const Source& source) {
    if (sources_.size() == std::numeric_limits<decltype(requests_.raised)>::digits) {
        throw std::length_error{"a PDP-11 takes at most 32 interrupt lines"};
    }
    sources_.insert(std::ranges::upper_bound(sources_, source.input, {}, &Source::input), source);
    for (unsigned bit = 0; bit < sources_.size(); ++bit) {
        sources_[bit].line->connect(requests_, bit);
    }
}

const InterruptLogic::Source* InterruptLogic::first_of(Input highest, Input lowest) const {
    for (unsigned bit = 0; bit < sources_.size(); ++bit) {
        const Source& source = sources_[bit];
        if ((requests_.raised >> bit & 1) != 0 && source.input >= highest &&
            source.input <= lowest) {
            return &source;
        }
    }
    return nullptr;
}

const InterruptLogic::Source* InterruptLogic::choose(Word psw) const {
    return first_of(Input::power_fail, (psw & mask_bit) != 0 ? Input::power_fail : Input::vectored);
}

void InterruptLogic::take(const Source& source, Cycles now) {
    source.line->set(false, now);
    ++taken_;
}

} // namespace callsim::pdp11
