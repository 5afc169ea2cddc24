#include "callsim/run/simulation.hpp"

#include "callsim/observe/region.hpp"
#include "callsim/run/configuration.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/run/procedure_names.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <chrono>

namespace callsim {
namespace {

/// Compiled code stops at an instruction of its own for each check that can fail.
Stop explained(Stop stop, const Image& image) {
    for (const Image::Note& note : image.notes) {
        if (note.kind == "failure" && stop.pc - note.address < note.size &&
            stop.reason != Stop::Reason::mismatch) {
            return {Stop::Reason::fault, stop.pc, note.text};
        }
    }
    return stop;
}

std::unique_ptr<Board> board_for(const Program& program, Terminal& terminal) {
    try {
        std::unique_ptr<Board> board = program.machine->make_board(program.settings, terminal);
        if (program.microcode) {
            require_editable_microcode(*program.machine);
            program.machine->load_microcode(*board, *program.microcode);
        }
        return board;
    } catch (const microcode::Error& error) {
        throw_in_file(error, program.microcode->name);
    } catch (const SettingError& error) {
        throw_at_origin(error, program.settings);
    }
}

/// They go with the image's own entry, and with no other.
void set_starting_registers(Processor& cpu, const Program& program) {
    const std::span<const std::string_view> names = cpu.register_names();
    for (const Image::Note& note : program.image.notes) {
        const auto name = std::ranges::find(names, note.text);
        if (note.is_starting_register() && name != names.end() &&
            program.image.entry.value_or(program.entry()) == program.entry()) {
            cpu.write_register(name - names.begin(), note.bytes);
        }
    }
}

} // namespace

Simulation::Simulation(const Program& program, Terminal& terminal)
    : program_{program}, board_{board_for(program, terminal)}, calls_{program.image,
                                                                      program.machine->radix,
                                                                      program.entry()} {
    join_simulation(*board_);
    load_image();
    board_->invoke(program.name, program.invocation);
    board_->prepare_for(program.image);
    processor().start_at(program.entry());
    set_starting_registers(processor(), program);
    follow_calls();
    if (program.settings.has(region_setting.name) &&
        !program.settings.get(region_setting).empty()) {
        region_ = std::make_shared<Region>(
            *board_, calls_, address_of(program, program.settings.get(region_setting)),
            call_costs_);
    }
}

/// On most machines a coroutine's transfer is a call like any other, so its compiler has to tell.
void Simulation::follow_calls() {
    Processor& cpu = processor();
    const auto& notes = program_.image.notes;
    const auto transfer = std::ranges::find(notes, "transfer", &Image::Note::kind);
    if (transfer == notes.end()) {
        return cpu.control.listen([this, &cpu](const ControlEvent& event) {
            calls_.apply(event, cpu.current_instruction());
        });
    }
    const std::size_t space = transfer->text.find(' ');
    cpu.control.listen([this, &cpu, routine = transfer->address,
                        from = transfer->text.substr(0, space),
                        to = transfer->text.substr(space + 1)](const ControlEvent& event) {
        if (event.kind != ControlEvent::Kind::call || event.target != routine) {
            return calls_.apply(event, cpu.current_instruction());
        }
        cpu.note_transfer(board_->read_register(from), board_->read_register(to));
        calls_.name_stack(board_->read_register(from));
        calls_.apply(
            {ControlEvent::Kind::context_switch, event.cycle, routine, board_->read_register(to)});
    });
}

bool Simulation::can_tell_phases() const {
    return CallCosts::has_phases(program_.image) ||
           (program_.image.elf_file && program_.machine->infer_phases != nullptr);
}

void Simulation::measure_calls() {
    if (call_costs_) {
        return;
    }
    const Machine& machine = *program_.machine;
    if (CallCosts::has_phases(program_.image) || !can_tell_phases()) {
        call_costs_.emplace(*board_, program_.image, machine.refill_causes);
        return;
    }
    Image tagged = program_.image;
    tagged.notes = machine.infer_phases(tagged);
    call_costs_.emplace(*board_, tagged, machine.refill_causes);
}

void Simulation::profile_causes() {
    if (!causes_) {
        causes_.emplace(processor(), calls_);
    }
}

void Simulation::load_image() {
    const Radix& radix = program_.machine->radix;
    const auto refuse = [this](const std::string& message) {
        throw InputError{fmt::format("{}: error: {}", program_.name, message)};
    };
    if (program_.image.segments.empty()) {
        refuse("the program is empty");
    }
    for (const Image::Segment& segment : program_.image.segments) {
        const std::size_t loaded = board_->poke(segment.address, segment.bytes);
        if (loaded < segment.bytes.size()) {
            refuse(fmt::format(
                "the image does not fit in memory: it has {} bytes from {}, and there is "
                "no memory at {} (see memory.size)",
                segment.bytes.size(), radix(segment.address), radix(segment.address + loaded)));
        }
    }
    unsigned char first_byte = 0;
    if (board_->peek(program_.entry(), {&first_byte, 1}) == 0) {
        refuse("there is no memory at the start address, " + radix(program_.entry()));
    }
}

Stop Simulation::run(Cycles limit, const Heartbeat& heartbeat) {
    kernel_.require_current();
    const auto began = std::chrono::steady_clock::now();
    Stop stop = run_slices(limit, heartbeat);
    board_->flush_console();
    host_seconds_ +=
        std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count();
    return stop;
}

Stop Simulation::run_slices(Cycles limit, const Heartbeat& heartbeat) {
    const Processor& cpu = processor();
    const Timebase& timebase = cpu.timebase();
    const Cycles last = std::min(limit, timebase.last_cycle());
    while (!cpu.stop()) {
        const Cycles now = timebase.now();
        if (cpu.is_stopping()) {
            run_kernel_until(timebase.at(now + 1));
        } else if (now >= last) {
            return {Stop::Reason::limit, cpu.current_instruction()};
        } else if (heartbeat && !heartbeat(now)) {
            return {Stop::Reason::interrupt, cpu.current_instruction()};
        } else if (limit == never && now > 0 && !sc_core::sc_pending_activity()) {
            return {Stop::Reason::fault, cpu.current_instruction(),
                    "the processor waits for an interrupt that nothing will raise"};
        } else {
            run_kernel_until(timebase.at(std::min(last, now + longest_run_ahead)));
        }
    }
    return explained(*cpu.stop(), program_.image);
}

} // namespace callsim
