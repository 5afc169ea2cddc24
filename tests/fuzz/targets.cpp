#include "callsim/fuzz/targets.hpp"

#include "callsim/boards/i8086/conform.hpp"
#include "callsim/boards/pascal.hpp"
#include "callsim/boards/pdp11/conform.hpp"
#include "callsim/debug/gdb_stub.hpp"
#include "callsim/devices/scripted_terminal.hpp"
#include "callsim/diff/difference.hpp"
#include "callsim/observe/signal_names.hpp"
#include "callsim/regress/accept.hpp"
#include "callsim/regress/results.hpp"
#include "callsim/run/examples.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/run/trigger.hpp"
#include "callsim/spill/trace.hpp"
#include "callsim/study/synthesis.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/masm/assembler.hpp"
#include "callsim/toolchain/masm/resemblance.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"
#include "callsim/toolchain/support/text.hpp"

namespace callsim::fuzz {
namespace {

using Texts = std::vector<std::string>;

constexpr Cycles brief_run = 2000;

/// The input becomes a file among the examples, so that its paths lead somewhere.
std::filesystem::path as_file(const std::string& name, const std::string& bytes) {
    static const ScratchFolder folder;
    if (!exists(folder / "programs")) {
        write_examples(folder.path());
    }
    return folder.write(name, bytes);
}

Texts examples_named(std::string_view start, std::string_view end) {
    Texts texts;
    for (const auto& [name, text] : examples()) {
        if (name.starts_with(start) && name.ends_with(end)) {
            texts.emplace_back(text);
        }
    }
    return texts;
}

/// AddressSanitizer takes long over the default 256 MB.
Texts small_memory(std::string_view machine) {
    if (machine.starts_with("x86")) {
        return {machine == "x86-32" ? "memory.base=0x8000000" : "memory.base=0x400000",
                "memory.size=0x100000", "stack.size=0x10000"};
    }
    return machine == "samson" || machine == "s360" ? Texts{"memory.size=0x100000"} : Texts{};
}

/// The source may include the examples, and no other file.
Program build(ProgramRequest request, const std::string& source) {
    std::ranges::copy(small_memory(request.machine), std::back_inserter(request.assignments));
    return prepare_program(request, [&](const std::filesystem::path& path) {
        return path == request.path ? source : read_example(path);
    });
}

/// A copy of a program that is compiled only once.
Program compiled(const std::string& name, std::string_view machine) {
    static std::map<std::pair<std::string, std::string>, Program> built;
    const ProgramRequest request{.path = "programs/pascal/" + name,
                                 .machine = std::string{machine}};
    const std::pair key{name, request.machine};
    if (!built.contains(key)) {
        built.emplace(key, build(request, read_example(request.path)));
    }
    return built.at(key);
}

void run_briefly(const Program& program) {
    ScriptedTerminal terminal{"12 345\n"};
    Simulation simulation{program, terminal};
    const stack::StackReader reader{*program.machine, simulation.board(), program.image,
                                    simulation.calls()};
    const Stop stop = simulation.run(brief_run);
    describe_stop(simulation, stop);
    json_text(statistics_of(simulation, stop));
    to_text(reader.read(simulation.processor().current_instruction(), 6), program.machine->radix);
}

Target assembler(const std::string& machine, const std::string& extension) {
    const std::string folder = "programs/" + machine + "/";
    return {[=](const std::string& source) {
                run_briefly(build({folder + "input" + extension, machine}, source));
            },
            [=] { return examples_named(folder, extension); }};
}

/// The translation alone, since nasm is not ours to try.
void translate_masm(const std::string& source) {
    masm::resemblance_to_masm(source);
    masm::translation_for_nasm("input.asm", [&](const std::filesystem::path& path) {
        return path == "input.asm" ? source : read_example(path);
    });
}

constexpr std::string_view turbo_seed =
    R"({$mode objfpc} {$ifdef x} no {$else} uses crt, sysutils; {$endif}
    const a: array [1..2] of string[3] = ('ab'#33, 'c'); type r = array of word; t = function(b: byte): int64;
    var s: string; d: r; l: longint; x: real; f: file of char; p: ^integer; w: t;
    function g(b: byte): int64; begin exit(b shl 9 xor $ff) end;
    begin setlength(d, 2); w := @g; for l in d do case l of 1..3: break else x := l / 3 end;
    str(x:5:1, s); val(s, l); rewrite(f); inc(p); writeln(copy(s + a[1], 2, 3), format('%d', [w(1)]), x) end.)";

/// The source's length picks the convention.
Target compiler(const Machine& machine) {
    return {[&machine](const std::string& source) {
                const Texts conventions = conventions_of(machine);
                const std::string& convention = conventions[source.size() % conventions.size()];
                run_briefly(build({.path = "input.pas",
                                   .machine = std::string{machine.name},
                                   .assignments = {"compiler.convention=" + convention}},
                                  source));
            },
            [] {
                Texts texts = examples_named("programs/pascal/", ".pas");
                texts.emplace_back(turbo_seed);
                return texts;
            }};
}

Target loader(const std::string& extension) {
    const std::string name = "input." + extension;
    const std::string machine = extension == "com" ? "i8086" : "pdp11";
    return {[=](const std::string& bytes) {
                run_briefly(prepare_program({as_file(name, bytes), machine}));
            },
            [=] {
                const Image image = compiled("fib.pas", machine).image;
                return Texts{encode_image(image, extension == "bin" ? "input.lda" : name)};
            }};
}

/// The bytes take the place of a program's own, from its entry on.
Target processor(const Machine& machine) {
    const auto entry_of = [](Program& program) {
        Image::Segment& code =
            *std::ranges::find_if(program.image.segments, [&](const Image::Segment& segment) {
                return program.entry() - segment.address < segment.bytes.size();
            });
        return std::span{code.bytes}.subspan(program.entry() - code.address);
    };
    const auto original = [&machine] { return compiled("evaluator.pas", machine.name); };
    return {[=](const std::string& bytes) {
                Program program = original();
                const auto code = entry_of(program);
                std::copy_n(bytes.begin(), std::min(bytes.size(), code.size()), code.begin());
                run_briefly(program);
            },
            [=] {
                Program program = original();
                const auto code = entry_of(program);
                return Texts{"", {code.begin(), code.end()}};
            }};
}

/// The seeds are all of the machine's own routines, and our examples for it.
Target microcode_reader(const Machine& machine) {
    return {[&machine](const std::string& text) {
                Program program = compiled("fib.pas", machine.name);
                program.microcode = std::make_shared<const microcode::Source>(
                    parse_microcode("input", text, machine.name));
                run_briefly(program);
            },
            [&machine] {
                Texts texts = examples_named("microcode/", ".ucode");
                std::erase_if(texts, [&](const std::string& text) {
                    return text.find("machine " + std::string{machine.name}) == std::string::npos;
                });
                for (const std::string& name : machine.microcode_names()) {
                    texts.push_back(microcode_text(machine.microcode_source(name), machine.name));
                }
                return texts;
            }};
}

void configure_board(const std::string& text) {
    const std::filesystem::path board = as_file("input.toml", text);
    const Program configured = configure_program({.path = "input.pas", .board = board});
    Program program = compiled("fib.pas", configured.machine->name);
    program.settings = configured.settings;
    run_briefly(program);
}

Texts boards() {
    Texts texts = examples_named("boards/", ".toml");
    for (std::string& text : texts) {
        text.insert(0, text.find("machine =") == std::string::npos ? "machine = 'samson'\n" : "");
    }
    return texts;
}

/// Each line is a command, or a packet.
template <typename Reader>
Target debugger(std::string (Reader::*take)(std::string_view), const std::string& seed) {
    return {[take](const std::string& script) {
                Program program = compiled("fib.pas", "x86-32");
                program.settings.set("sim.run_ahead", "false");
                ScriptedTerminal terminal{""};
                Simulation simulation{program, terminal};
                debug::Session session{simulation, brief_run, [] { return false; }};
                Reader reader{session};
                for (std::string_view rest = script; !rest.empty();) {
                    (reader.*take)(take_line(rest));
                }
            },
            [seed] { return Texts{seed}; }};
}

/// The first line is an event, and each further one a pattern of signals.
void watch_event(const std::string& text) {
    const Program program = compiled("fib.pas", "samson");
    ScriptedTerminal terminal;
    Simulation simulation{program, terminal};
    std::string_view rest = text;
    Trigger trigger{simulation, std::string{take_line(rest)}};
    while (!rest.empty()) {
        pick_signals(simulation.board(), {std::string{take_line(rest)}});
    }
    trigger.finish(simulation.run(brief_run));
}

Target reference_reader(Conformance (*conform)(const std::filesystem::path&),
                        const std::string& seed) {
    return {[conform](const std::string& text) { conform(as_file("input.json", text)); },
            [seed] { return Texts{seed}; }};
}

constexpr std::string_view saved_run = R"({
    "schema": 1, "machine": "samson", "stop": "halt", "image_hash": "00ff", "cycles": 9,
    "settings": {"cache.size": 0, "sim.dmi": true, "memory.model": "sram"},
    "causes": {"fetch": 4, "call": 5},
    "procedures": [{"name": "main", "own_cycles": 2}, {"name": "fib", "own_cycles": 7}],
    "lines": [{"file": "", "line": 0, "text": "", "cycles": 1},
              {"file": "a/fib.pas", "line": 4, "text": "begin", "cycles": 8}]})";

void explain_statistics(const std::string& text) {
    const diff::Difference difference{diff::parse_run("a.json", saved_run),
                                      diff::parse_run("b.json", text)};
    diff::to_table(difference);
    json_text(diff::to_json(difference));
}

std::map<std::string, Target> all_targets() {
    std::map<std::string, Target> all = {
        {"source.mac", assembler("pdp11", ".mac")},
        {"source.sam", assembler("samson", ".sam")},
        {"source.bal", assembler("s360", ".bal")},
        {"source.asm", assembler("i8086", ".asm")},
        {"source.masm",
         {translate_masm, [] { return examples_named("programs/i8086/masm/", ".asm"); }}},
        {"source.job",
         {assembler("s360", ".bal").consume,
          [] {
              return Texts{
                  "//J JOB\n//SYSIN DD *\n USING *,15\n.L AIF (T'C NE 'F' AND 1).M\n AGO .L\n.M "
                  "XREAD C\n XPRNT C\n"
                  " BR 14\nC DC CL9'A',FL.3S1'1',S(C)\n END\n/*\n//FT05F001 DD DATA\n0A\n/*\n",
                  "$JOB\n XDUMP\n END\n$ENTRY\n1\n$STOP\n"};
          }}},
        {"image.exe",
         {[](const std::string& bytes) {
              run_briefly(prepare_program({as_file("input.exe", bytes)}));
          },
          [] {
              return Texts{{"MZ\x24\0\1\0\1\0\2\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\x1C\0\0\0\2\0\0\0"
                            "\xCD\x20\0\0",
                            36}};
          }}},
        {"board", {configure_board, boards}},
        {"statistics", {explain_statistics, [] { return Texts{std::string{saved_run}}; }}},
        {"event",
         {watch_event,
          [] {
              return Texts{"call:fib:3\ncpu.bus.*\nalu.?",
                           "pc:0x100",
                           "write:fib",
                           "spill",
                           "fault",
                           "cpu.bus.address[31:0]=0o17",
                           "micro_step=start a read"};
          }}},
        {"trace",
         {[](const std::string& text) { check_fit(spill::parse_trace("input", text), 16); },
          [] { return Texts{"call A 7 # first\ncall B 8\nret\nRET\n"}; }}},
        {"study",
         {[](const std::string& text) { study::read_study(as_file("studies/input.toml", text)); },
          [] { return examples_named("studies/", ".toml"); }}},
        {"synthesis",
         {[](const std::string& text) { study::parse_synthesis("input", text); },
          [] {
              return Texts{"design,policy,depth,width,luts,flip_flops,ram_blocks,fmax_mhz\n"
                           "plain,lazy,16,32,2000,600,0,33.5\nplain,lazy,64,32,9000,2000,0,\n"};
          }}},
        {"manifest",
         {[](const std::string& text) {
              const std::filesystem::path file = as_file("input.toml", text);
              const std::vector<regress::Entry> entries = regress::read_manifest(file);
              std::vector<regress::Verdict> first{
                  {.name = entries[0].name, .new_figures = entries[0].figures}};
              for (regress::Figure& figure : first[0].new_figures) {
                  figure.value /= 2;
              }
              regress::accept_figures(file, text, entries, first);
          },
          [] {
              return Texts{
                  "[[test]]\nprogram = 'a.mac'\ntags = ['a']\ncycles = 5\noutput = 'b'\n"
                  "settings.cache.size = 64\ncounters.cpu.reads = 0x10\n",
                  "[defaults]\ncycles = {near = 9, percent = 1.5}\nname = '${program}'\n[[test]]\n"
                  "programs = ['a.mac', 'b.mac']\nsettings.cache.size = '1..2'\n"
                  "procedures.f.calls = [1, 2, {max = 3}, 4]\nmemory.x = {size = 1, values = "
                  "[1]}\n"};
          }}},
        {"results",
         {[](const std::string& text) {
              const regress::Baseline read{"input.json", text};
          },
          [] {
              return Texts{
                  regress::results_text({{.name = "a", .statistics = std::string{saved_run}}})};
          }}},
        {"debugger", debugger(&debug::CommandLoop::execute,
                              "break fib\nc\nwatch $esp 2\nstep 3\nnext\ncycle 2\ncall\nstack 2\n"
                              "memory :6 4\nregisters\ndelete fib\nfinish\nhelp\n")},
        {"gdb", debugger(&debug::GdbStub::answer,
                         "qSupported\n?\ng\ns\nm8049000,10\nM8049000,1:90\nP0=01000000\n"
                         "Z0,80491ce,1\nZ2,fffff98,4\nc\nz0,80491ce,1\nqRcmd,737461636b\n"
                         "qXfer:features:read:target.xml:0,100\n")},
        {"reference.pdp11",
         reference_reader(pdp11::conform,
                          R"([{"seed": 1, "wait_states": 0, "start": 512, "memory": [[512, 160]],
                               "bus": [["F", 512, 160, 0, 4]]}])")},
        {"reference.i8086", reference_reader(i8086::conform, R"([{
            "name": "nop", "bytes": [144], "test_num": 0,
            "initial": {"regs": {"ax": 0, "cs": 0, "ip": 256, "flags": 61442},
                        "ram": [[256, 144]], "queue": [144, 144, 144, 144, 144, 144]},
            "final": {"regs": {"ip": 257}, "ram": [], "queue": [144]},
            "cycles": [[0, 0, "--", "---", "---", 0, 0, "PASV", "Ti", "F", 144]]}])")},
    };
    for (const std::string extension : {"elf", "lda", "bin", "bk", "com", "hex", "mem"}) {
        all["image." + extension] = loader(extension);
    }
    for (const Machine& machine : machines()) {
        if (conventions_of(machine).empty()) {
            continue; // both targets start from compiled Pascal
        }
        all["pascal." + std::string{machine.name}] = compiler(machine);
        all["code." + std::string{machine.name}] = processor(machine);
        if (machine.microcode_source != nullptr) {
            all["microcode." + std::string{machine.name}] = microcode_reader(machine);
        }
    }
    return all;
}

} // namespace

const std::map<std::string, Target>& targets() {
    static const std::map<std::string, Target> all = all_targets();
    return all;
}

} // namespace callsim::fuzz
