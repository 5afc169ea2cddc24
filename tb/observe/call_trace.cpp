#include "callsim/observe/call_trace.hpp"

#include <fmt/format.h>

#include <bit>

namespace callsim {

CallTrace::CallTrace(OutputFile& file, Processor& processor, CallStack& calls,
                     std::optional<Address> region)
    : file_{file}, processor_{processor}, calls_{calls}, events_{std::tmpfile(), &std::fclose} {
    if (!events_) {
        file.fail(errno);
    }
    if (region) {
        region_.emplace(calls, *region);
    }
    if (!processor.always_notes_written_registers()) {
        processor.retired.listen([](const Retirement&) {});
    }
    calls.listen([this](const CallStack::Change& change) { record(change); });
}

void CallTrace::note_written_registers() {
    if (const std::uint64_t written = processor_.take_written_registers(); !open_.empty()) {
        written_[open_.back()] |= written;
    }
}

void CallTrace::record(const CallStack::Change& change) {
    note_written_registers();
    if (region_ && !region_->follow(change)) {
        return;
    }
    if (change.is_entry) {
        open_.push_back(change.procedure);
    } else {
        open_.pop_back();
    }
    const CallStack::Index event = change.is_entry ? change.procedure : return_event;
    std::fwrite(&event, sizeof event, 1, events_.get());
}

void CallTrace::finish() {
    while (!open_.empty()) {
        record({0, open_.back(), false});
    }
    if (std::fflush(events_.get()) != 0 || std::ferror(events_.get()) != 0) {
        file_.fail(errno);
    }
    std::rewind(events_.get());
    for (CallStack::Index event = 0; std::fread(&event, sizeof event, 1, events_.get()) == 1;) {
        if (event == return_event) {
            file_.write("ret\n");
            continue;
        }
        const Procedure& procedure = calls_.procedure(event);
        const unsigned words =
            procedure.need != 0 ? procedure.need : std::popcount(written_[event]);
        file_.write(fmt::format("call {} {}\n", procedure.name, std::max(words, 1U)));
    }
}

} // namespace callsim
