#include "callsim/observe/traces.hpp"

#include "callsim/observe/line_conveyor.hpp"
#include "callsim/sim/hierarchy.hpp"

#include <fmt/compile.h>

#include <utility>

namespace callsim {
namespace {

using TraceText = LineConveyor::Text;

void add_number(TraceText& text, Radix radix, std::uint64_t value) {
    radix.is_octal
        ? fmt::format_to(fmt::appender{text}, FMT_COMPILE("{:0{}o}"), value, radix.digits)
        : fmt::format_to(fmt::appender{text}, FMT_COMPILE("{:0{}X}"), value, radix.digits);
}

/// The line has a number in it, so it is never all spaces.
void end_trimmed(TraceText& text) {
    text.resize(std::string_view{text.data(), text.size()}.find_last_not_of(' ') + 1);
    text.push_back('\n');
}

/// The changes are records of a register's name and its value.
void add_instruction(TraceText& text, Radix radix, Cycles start, Cycles end, Address pc,
                     std::string_view instruction, std::string_view changes) {
    fmt::format_to(fmt::appender{text}, FMT_COMPILE("{:>10} {:>6}  "), start, end - start);
    add_number(text, radix, pc);
    fmt::format_to(fmt::appender{text}, FMT_COMPILE("  {:<28}"), instruction);
    for (Records::Reader change{changes}; !change.is_done();) {
        fmt::format_to(fmt::appender{text}, FMT_COMPILE(" {}="), change.take<std::string_view>());
        add_number(text, radix, change.take<std::uint64_t>());
    }
    end_trimmed(text);
}

void add_micro_step(TraceText& text, Cycles cycle, std::string_view label,
                    std::string_view transfer, std::string_view values) {
    fmt::format_to(fmt::appender{text}, FMT_COMPILE("{:>10}  {}  {:<40} {}"), cycle, label,
                   transfer, values);
    end_trimmed(text);
}

void add_end_of_steps(TraceText& text, Radix radix, Address pc, std::string_view instruction) {
    text.append(std::string_view{"# end of "});
    add_number(text, radix, pc);
    fmt::format_to(fmt::appender{text}, FMT_COMPILE("  {}\n"), instruction);
}

/// The transfer's own view of its initiator may be gone by now.
void add_transfer(TraceText& text, const Transfer& transfer, std::string_view initiator) {
    fmt::format_to(fmt::appender{text}, FMT_COMPILE("{},{},{},{},{},{},{}\n"), transfer.start,
                   transfer.length, initiator, name_of(transfer.kind), transfer.address,
                   transfer.size, transfer.data);
}

bool is_program_counter(std::string_view name) {
    return name == "pc" || name == "ip" || name == "eip" || name == "rip";
}

struct TracedRegister {
    std::size_t index;
    std::string_view name;
    std::uint64_t value;
};

} // namespace

void trace_instructions(OutputFile& file, Processor& processor, Radix radix) {
    file.write(fmt::format("#{:>9} {:>6}  {:<{}}  {:<28} changes\n", "cycle", "clocks", "pc",
                           radix.digits, "instruction"));
    std::vector<TracedRegister> registers;
    for (std::size_t index = 0; index < processor.register_names().size(); ++index) {
        if (const std::string_view name = processor.register_names()[index];
            !is_program_counter(name)) {
            registers.push_back({index, name, processor.read_register(index)});
        }
    }
    processor.retired.listen([lines = LineConveyor{file}, &processor, radix, registers,
                              changes = Records{}](const Retirement& done) mutable {
        changes.clear();
        for (TracedRegister& each : registers) {
            if (const std::uint64_t value = processor.read_register(each.index);
                std::exchange(each.value, value) != value) {
                changes.put(each.name, value);
            }
        }
        lines.put<add_instruction>(radix, done.start, done.end, done.pc, done.text,
                                   changes.bytes());
    });
}

void trace_micro_steps(OutputFile& file, Processor& processor, Radix radix) {
    const LineConveyor lines{file};
    processor.micro_steps.listen([lines](const MicroEvent& step) {
        lines.put<add_micro_step>(step.cycle, step.label, step.transfer, step.values);
    });
    processor.retired.listen([lines, radix](const Retirement& done) {
        lines.put<add_end_of_steps>(radix, done.pc, done.text);
    });
}

std::string bus_trace_row(const Transfer& transfer) {
    TraceText text;
    add_transfer(text, transfer, transfer.initiator);
    return fmt::to_string(text);
}

void trace_bus(OutputFile& file, const sc_core::sc_object& root) {
    file.write("cycle,length,initiator,kind,address,size,data\n");
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(root)) {
        tap->listen([lines = LineConveyor{file}](const Transfer& transfer) {
            lines.put<add_transfer>(transfer, transfer.initiator);
        });
    }
}

} // namespace callsim
