// No step is padding: with any one of them emptied, some program goes differently.

#include "callsim/cpu/samson/cpu.hpp"
#include "callsim/cpu/samson/microcode_text.hpp"

#include "guest.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

using namespace callsim;
using testing::main_of;

namespace {

/// All that a program can tell of a run, which leaves out time; and the steps that it took.
struct Course {
    std::vector<std::uint64_t> registers;
    std::string ending;
    std::set<unsigned> steps;
    bool has_ended = false;
    bool has_faulted = false;
};

/// A program whose semaphore is called `irq` gets an interrupt at its start.
Course course_of(const Program& program, bool notes_steps) {
    Course course;
    testing::Run run{program, "k"};
    auto& cpu = dynamic_cast<samson::Cpu&>(run.simulation().processor());
    InterruptLine line{"line"};
    if (std::ranges::count(program.image.symbols, "irq", &Image::Symbol::name) != 0) {
        cpu.connect_interrupt(line, "signal", run.label("irq"));
        line.set(true, 0);
    }
    cpu.executed.listen([&](const Execution&) {
        for (std::size_t index = 0; index < cpu.register_names().size(); ++index) {
            course.registers.push_back(cpu.read_register(index));
        }
    });
    if (notes_steps) {
        cpu.micro_steps.listen([&](const MicroEvent& step) {
            course.steps.insert(std::stoi(std::string{step.label}));
        });
    }
    course.ending = run.until(5000).stop().message + run.output();
    course.has_ended = run.stop().reason != Stop::Reason::limit;
    course.has_faulted = run.stop().reason == Stop::Reason::fault;
    return course;
}

/// The instruction among full stacks, and then a look at all that it could have stored.
std::string trial_of(const samson::Encoding& encoding, int small) {
    std::string bytes = std::to_string(static_cast<int>(encoding.opcode));
    for (const samson::Field field : encoding.fields) {
        const std::string value = field == samson::Field::address  ? "w"
                                  : field == samson::Field::offset ? "24"
                                                                   : std::to_string(small);
        for (unsigned byte = 0; byte < samson::bytes_of(field); ++byte) {
            bytes += byte < 2 ? fmt::format(", {} / {} & 255", value, 1 << 8 * byte) : ", 0";
        }
    }
    return main_of(fmt::format(
               ".local c, 8|LD 5|LD 6|LD {}|LD 9|RLD 4|RLD 5|RLD -1.5|RLD 2.5|LEA 4|LEA 8|"
               "LEA w + 8|LEA w|.op -> zra, {}|GET 1|RGET 1|AGET 1|RLD c|RLD w|RDROP|"
               "RLD w + 8|RDROP|RLD w + 24|RDROP|RLD w + 32|HALT",
               small == 1 ? 13 : 7, bytes)) +
           "w: .word 1, 2, 3, 4, 5, 6, 7, 8, 9, 10";
}

std::vector<std::string> trials() {
    const std::string spawn =
        "LEA s|LD 512|SPAWN p|LEA s + 512|LD 512|SPAWN p|LEA s + 1024|LD 512|SPAWN p|";
    const auto processes = [&](const std::string& first, const std::string& others) {
        return main_of(spawn + first + "|RET") + ".proc p|" + others + "|RET|.end|";
    };
    const auto thrice = [](const std::string& text) { return text + "|" + text + "|" + text; };
    const std::string mixed = "LD 1|LD 2|RLD 3|RLD 4|LEA 5|LEA 6|";
    const std::string look = thrice("DROP|RDROP|ADROP");
    const std::string nested =
        ".proc f|CALLN g, 0|RET|.end|.proc g|FRAME 2|CALLN h, 2|RET|.end|.proc h|FRAME 1|RET|.end|";
    const std::string unlike = "LD 11|LD 12|RLD 13|RLD 14|LEA 15|LEA 16|";
    const auto under_main = [&](const std::string& statements) {
        return main_of(mixed + "CALL p|DROP|RDROP|ADROP|RET") + ".proc p|" + statements +
               "|RET|.end|";
    };
    std::vector<std::string> sources = {
        main_of(".local c, 4|.local d, 4|LD 7|ST c|LD 8|ST d|LD c|ALD d|RET"),
        main_of("LD -3|ABS|RLD -1.5|RABS|RET"),
        main_of("SCALLN f, 0|RET") + nested,
        main_of("LD 0|CHK 0, 1|LEA s|LD 512|CREATE c|RET") + ".proc c|RET|.end|",
        main_of(spawn + "LD 0|CHK 0, 1|YIELD|RET") + ".proc p|LD 1|RET|.end|",
        under_main(unlike),
        under_main(unlike + "SCALL none") + ".proc none|RET|.end|",
        under_main(unlike + "SCALL one") + ".proc one zra|RET|.end|",
        under_main("LD 1|CALLN mid, 0|DROP|x: LD 2|DROP") +
            ".proc mid|LD 4|LD 5|LD 6|CALLN out, 0|RET|.end|.proc out|FRAME 2|UNWIND p.x|.end|",
        main_of("LD 2|CHK 3, 5|HALT"),
        main_of("LD 9|CHK 3, 5|HALT"),
        main_of("LD 2|CHK 300, 500|HALT"),
        main_of("LD 900|CHK 300, 500|HALT"),
        main_of("LD 2|LD 3|LD 5|CHKV|HALT"),
        main_of("LD 9|LD 3|LD 5|CHKV|HALT"),
        main_of("LEA 0|CHKNIL|HALT"),
        main_of("LEA \"why\"|FAIL"),
        main_of("LD 1|EXIT"),
        main_of("LD 4|LEA \"ab\"|LEA \"aa\"|COMPARE|LD 4|LEA \"aa\"|LEA \"ab\"|COMPARE|RET"),
        main_of("LD 1|LD 3|LOOP|NEXT|LD 3|LD 1|LOOPD|NEXT|LD 9|ALLOC|FREE|RET"),
        main_of("CALLN f, 0|SCALLN f, 0|RET") + nested,
        main_of("LEA 8|LEA h|CALLI|LEA 12|LEA h|SCALLI|RET") + nested,
        main_of("LD 1|CALLN out, 0|DROP|x: LD 2|RET") +
            ".proc out|LD 3|FRAME 1|UNWIND main.x|.end|",
        main_of(mixed + "CALL two|" + look + "|RET") + ".proc two -> zra|" + mixed + "RET|.end|",
        main_of(mixed + "CALL none|" + mixed + "SCALL none|RET") + ".proc none|" + mixed +
            "RET|.end|",
        main_of(mixed + "SCALL two|" + look + "|RET") +
            ".proc two zra -> zzrraa|LD 7|RLD 8|LEA 9|RET|.end|",
        main_of(mixed + "LD 7|RLD 8|LEA 9|SCALL one|" + look + "|RET") +
            ".proc one zra -> zra|RET|.end|",
        main_of(mixed + "SELF|LEA s|LD 512|CREATE c|LEA s|TRANSFER|LEA "
                        "s|TRANSFER|DROP|RDROP|ADROP|LEA s|TRANSFER|RET") +
            ".proc c zra|AGET 0|TRANSFER|AGET 0|TRANSFER|RET|.end|",
        main_of("LEA s|LD 512|CREATE c|LEA s|TRANSFER|RET") + ".proc c|LEA s|LDI 16|RET|.end|",
        processes("YIELD|LEA s|TRANSFER", "LD 1"),
        processes("YIELD|YIELD", "SELF|LDI 16|YIELD"),
        processes("YIELD|" + thrice("LEA q|SIGNAL") + "|LEA q|SIGNAL|LD q|LEA q|WAIT|LD q|LD q + 4",
                  "LEA q|WAIT"),
        processes("LEA q|LOCK|LD q|LEA q|UNLOCK|LD q|LEA q|LOCK|LD q", "LD 1"),
        processes("LEA q|TAKE|YIELD|LEA q|GIVE", "LEA q|TAKE|LD q|LEA q|GIVE"),
        processes("YIELD|LEA q|TAKE|" + thrice("LEA q|LEA q + 8|NOTIFY") + "|LD q + 12|LEA q|GIVE",
                  "LEA q|TAKE|LEA q|LEA q + 8|AWAIT|LEA q|GIVE"),
        processes("YIELD|" + thrice("LD 4|LEA q|SEND"), "LEA q|RECEIVE"),
        processes("LD 3|LEA q|SEND|YIELD|LEA q|RECEIVE|" + thrice("LEA q|RECEIVE"),
                  "SELF|ATOZ|LEA q|SEND"),
        main_of("LD 1|LD irq|RET") + "irq: .word 5, 0|",
    };
    for (const samson::Encoding& encoding : samson::encodings) {
        sources.push_back(trial_of(encoding, 1) + "|");
        sources.push_back(trial_of(encoding, 3) + "|");
        sources.push_back(trial_of(encoding, 2) + "|");
    }
    return sources;
}

/// A routine in which one step does only the sequencer's own work, and still takes a cycle.
microcode::Source with_empty_step(const samson::micro::Program::Routine& routine, unsigned place) {
    const samson::micro::Program& built_in = *samson::micro::built_in_program();
    microcode::Routine edited{routine.name};
    for (const samson::micro::Step& step : built_in.steps_of(routine)) {
        edited.steps.push_back(words_of(built_in, step));
    }
    const auto orders = built_in.orders_of(built_in.steps[routine.first + place]);
    std::vector<microcode::Order> left{{"nothing"}};
    for (std::size_t index = 0; index < orders.size(); ++index) {
        if ((orders[index].uses & samson::micro::takes_no_cycle) != 0) {
            left.push_back(edited.steps[place].orders[index]);
        }
    }
    edited.steps[place].orders = left;
    // A locked read is refused without its write.
    for (microcode::Step& step : edited.steps) {
        for (microcode::Order& order : step.orders) {
            if (const std::size_t at = order.text.find("locked"); at != std::string::npos) {
                order.text.replace(at, std::strlen("locked"), "data");
            }
        }
    }
    return {{edited}};
}

} // namespace

TEST_CASE("every step moves a value that a later step or the program uses, or is a named wait") {
    std::vector<std::pair<Program, Course>> runs;
    for (std::string source : trials()) {
        std::ranges::replace(source += "s: .space 1536|q: .space 16", '|', '\n');
        Program program = testing::program_from(
            "t.sam", source, {"memory.size=16384", "cpu.time_slice=100000", "bus.check=false"});
        // In a run that meets the limit, time alone would make a difference.
        if (Course course = course_of(program, true); course.has_ended) {
            runs.emplace_back(std::move(program), std::move(course));
        }
    }
    // A step that faults is not announced, so every run with a fault is tried.
    const auto changes_a_run = [&runs](const microcode::Source& source, unsigned step) {
        return std::ranges::any_of(runs, [&](const std::pair<Program, Course>& run) {
            if (!run.second.steps.contains(step) && !run.second.has_faulted) {
                return false;
            }
            Program edited = run.first;
            edited.microcode = std::make_shared<microcode::Source>(source);
            const Course course = course_of(edited, false);
            return course.registers != run.second.registers || course.ending != run.second.ending;
        });
    };

    const samson::micro::Program& built_in = *samson::micro::built_in_program();
    std::vector<std::string> excused;
    for (const auto& routine : built_in.routines) {
        for (unsigned place = 0; place < routine.size; ++place) {
            const samson::micro::Step& step = built_in.steps[routine.first + place];
            if (letter_of(built_in, step) != '-' &&
                !changes_a_run(with_empty_step(routine, place), routine.first + place)) {
                excused.push_back(routine.name + ": " + words_of(built_in, step).text());
            }
        }
    }
    // As docs/samson.md lists them: padding, a wait, and a step that never runs.
    CHECK(excused == std::vector<std::string>{
                         "RECEIVE: write data line [other.at] <- other; return",
                         "dispatch: wait for an interrupt",
                         "stay ready: write data word [segment] <- segment; ready <- segment"});

    // The control: a step that only takes time changes no run.
    microcode::Source padded = samson::microcode_source("SCALL");
    std::vector<microcode::Step>& steps = padded.routines.front().steps;
    steps.insert(steps.begin(), {{{"nothing"}}, "call"});
    const auto& scall = *std::ranges::find(built_in.routines, padded.routines.front().name,
                                           &samson::micro::Program::Routine::name);
    CHECK(!changes_a_run(padded, scall.first));
}
