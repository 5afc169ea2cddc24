#include "callsim/observe/traces.hpp"

#include "callsim/sim/hierarchy.hpp"

#include <fmt/format.h>

#include <utility>

namespace callsim {
namespace {

void write_trimmed(OutputFile& file, std::string line) {
    line.erase(line.find_last_not_of(' ') + 1);
    file.write(line += '\n');
}

bool is_program_counter(std::string_view name) {
    return name == "pc" || name == "ip" || name == "eip" || name == "rip";
}

} // namespace

void trace_instructions(OutputFile& file, Processor& processor, Radix radix) {
    file.write(fmt::format("#{:>9} {:>6}  {:<{}}  {:<28} changes\n", "cycle", "clocks", "pc",
                           radix.digits, "instruction"));
    std::vector<std::uint64_t> before(processor.register_names().size());
    for (std::size_t index = 0; index < before.size(); ++index) {
        before[index] = processor.read_register(index);
    }
    processor.retired.listen([&file, &processor, radix, before](const Retirement& done) mutable {
        std::string line = fmt::format("{:>10} {:>6}  {}  {:<28}", done.start,
                                       done.end - done.start, radix(done.pc), done.text);
        for (std::size_t index = 0; index < before.size(); ++index) {
            const std::string_view name = processor.register_names()[index];
            const std::uint64_t value = processor.read_register(index);
            if (std::exchange(before[index], value) != value && !is_program_counter(name)) {
                line += fmt::format(" {}={}", name, radix(value));
            }
        }
        write_trimmed(file, std::move(line));
    });
}

void trace_micro_steps(OutputFile& file, Processor& processor, Radix radix) {
    processor.micro_steps.listen([&file](const MicroEvent& step) {
        write_trimmed(file, fmt::format("{:>10}  {}  {:<40} {}", step.cycle, step.label,
                                        step.transfer, step.values));
    });
    processor.retired.listen([&file, radix](const Retirement& done) {
        file.write(fmt::format("# end of {}  {}\n", radix(done.pc), done.text));
    });
}

std::string bus_trace_row(const Transfer& transfer) {
    return fmt::format("{},{},{},{},{},{},{}\n", transfer.start, transfer.length,
                       transfer.initiator, name_of(transfer.kind), transfer.address, transfer.size,
                       transfer.data);
}

void trace_bus(OutputFile& file, const sc_core::sc_object& root) {
    file.write("cycle,length,initiator,kind,address,size,data\n");
    for (Tap<Transfer>* tap : find_all<Tap<Transfer>>(root)) {
        tap->listen([&file](const Transfer& transfer) { file.write(bus_trace_row(transfer)); });
    }
}

} // namespace callsim
