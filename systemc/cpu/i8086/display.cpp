#include "callsim/cpu/i8086/display.hpp"

#include "callsim/cpu/i8086/microcode_text.hpp"

#include <fmt/format.h>

namespace callsim::i8086 {

void Display::began(Cycles now, Address address, std::string_view name) {
    log.name(name.empty() ? cpu_.disassemble(address) : name);
    // An instruction shows once its first byte has come.
    log.show(now, name);
    began_ = now;
    address_ = address;
    registers_.show(now);
}

void Display::ended(Cycles now) {
    end_step();
    log.retire(began_, now, address_);
}

void Display::loaded(Cycles now, std::string_view what, Byte byte) {
    end_step();
    log.show(now, log.text());
    if (loader_text_.label.empty()) {
        loader_text_.label = fmt::format("{:<24}", "loader");
    }
    loader_text_.transfer.assign(what).append(" := queue");
    begin_step(now, loader_text_);
    if (cpu_.micro_steps.is_on()) {
        values_ = fmt::format("{}={:02X} ", what, byte);
    }
    registers_.show(now);
}

void Display::stepped(Cycles now, const micro::Routine& routine, const micro::Step& step) {
    end_step();
    if (!log.wants_steps()) {
        return;
    }
    const auto [text, is_new] = texts_.try_emplace(&step);
    if (is_new) {
        const auto number = &step - routine.steps().data();
        text->second = {fmt::format("{:<24}", fmt::format("{}.{}", routine.name, number)),
                        transfer_of(step)};
    }
    begin_step(now, text->second);
}

void Display::wrote(Cycles now, Slot slot) {
    registers_.show(now);
    if (slot.whole < micro::es && slot.whole != micro::sp) {
        written_ |= 1U << slot.whole;
    }
    if (slot.whole != micro::none && cpu_.micro_steps.is_on()) {
        values_ +=
            fmt::format("{}={:04X} ", RegisterFile::names[slot.whole], registers_[slot.whole]);
    }
}

void Display::begin_step(Cycles now, const StepText& text) {
    step_ = &text;
    step_began_ = now;
    micro_address_probe_.set(now, std::string_view{text.label}.substr(0, text.label.find(' ')));
    micro_step_probe_.set(now, std::string_view{text.transfer});
}

void Display::end_step() {
    if (const StepText* step = std::exchange(step_, nullptr)) {
        cpu_.micro_steps.emit({step_began_, step->label, step->transfer, values_});
        values_.clear();
    }
}

} // namespace callsim::i8086
