#include "callsim/boards/x86/machine.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/boards/x86/board.hpp"
#include "callsim/boards/x86/microcode.hpp"
#include "callsim/boards/x86/phases.hpp"
#include "callsim/loaders/decoders.hpp"
#include "callsim/observe/stack/frame_source.hpp"
#include "callsim/toolchain/gcc/compiler.hpp"
#include "callsim/toolchain/image/elf_machines.hpp"
#include "callsim/toolchain/nasm/assembler.hpp"
#include "callsim/toolchain/pascal/x86/back_end.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

constexpr TextSetting gcc_flags{
    "gcc.flags", "-O0", "what gcc is given with a .c file, such as \"-O2 -fno-inline other.c\""};
const ChoiceSetting gcc_libc{
    "gcc.libc", "system", {"system", "minimal"}, "the host's static C library, or our small one"};

constexpr std::string_view machine_name(Mode mode) {
    return mode == Mode::x64 ? "x86-64" : "x86-32";
}

Image image_of(std::string executable, const std::filesystem::path& source, Mode mode) {
    try {
        Image image = loaders::decode_elf(std::move(executable));
        if (image.machine != machine_name(mode)) {
            throw loaders::BadImage{"it is for " + image.machine +
                                    "; choose the width with --machine"};
        }
        // The first label at an address names the procedure there, and a local one should not.
        std::stable_partition(
            image.symbols.begin(), image.symbols.end(),
            [](const Image::Symbol& symbol) { return symbol.name.find('.') == std::string::npos; });
        return image;
    } catch (const loaders::BadImage& error) {
        throw InputError{
            fmt::format("{}: error: what was built cannot run: {}", source.string(), error.what())};
    }
}

template <Mode Width>
Translation build_source(const std::filesystem::path& path, const Settings& settings,
                         const FileReader& read) {
    const auto decode = [&path](std::string bytes) {
        return image_of(std::move(bytes), path, Width);
    };
    const auto assemble = [&decode](const std::filesystem::path& source, const FileReader& reader) {
        return nasm::assemble_executable(
            source, Width == Mode::x64 ? nasm::ElfClass::elf64 : nasm::ElfClass::elf32, reader,
            decode);
    };
    if (extension_of(path) == ".asm") {
        return assemble(path, read);
    }
    if (is_pascal(path)) {
        // Where ld starts a program, and some pages for its gaps.
        constexpr std::int64_t lowest = (Width == Mode::x64 ? 0x40'0000 : 0x804'8000) + 0x4000;
        const Range stack = FlatBoard::stack_area(settings);
        const pascal::x86::Platform platform{machine_name(Width), bytes_of(Width),
                                             std::int64_t(stack.start) - lowest,
                                             std::int64_t(stack.size)};
        return compile_pascal(path, settings,
                              pascal::x86::back_end(compiler_options(settings), platform, assemble),
                              read);
    }
    const auto library =
        settings.get(gcc_libc) == "system" ? gcc::Library::system : gcc::Library::minimal;
    gcc::Executable built =
        gcc::compile(path, 8 * bytes_of(Width), settings.get(gcc_flags), library, read);
    return {decode(std::move(built.bytes)), std::move(built.listing), std::move(built.warnings)};
}

template <Mode Width>
Machine machine_of() {
    constexpr bool is_long = Width == Mode::x64;
    return {
        .name = machine_name(Width),
        .models = is_long ? "in-order 64-bit core" : "in-order 32-bit core",
        .accuracy =
            is_long ? "cycle-approximate: derived from i486 timings; no such 64-bit chip existed"
                    : "cycle-approximate: derived from i486 timings",
        .radix = {false, 2 * bytes_of(Width)},
        .word = {bytes_of(Width)},
        .default_entry = 0x10000,
        .source_extensions = {".asm", ".c", ".pas", ".p"},
        .benchmark = "programs/x86/benchmark.c",
        .benchmark_variants = {"", "gcc.flags=-O2"},
        .first_view = {"cpu.prefetch.queued", "cpu.decode.instruction", "cpu.address.instruction",
                       "cpu.execute.instruction", "cpu.execute.step", "cpu.execute.cause",
                       "cpu.execute.pc", is_long ? "cpu.registers.rsp" : "cpu.registers.esp",
                       is_long ? "cpu.registers.rbp" : "cpu.registers.ebp",
                       is_long ? "cpu.registers.rax" : "cpu.registers.eax", "cpu.alu.result",
                       "cpu.bus.kind", "cpu.bus.valid", "cpu.bus.ready", "cpu.bus.address",
                       "cpu.bus.data", "cpu.bus.code.kind", "cpu.bus.code.address"},
        .settings =
            [] {
                Settings settings = with_compiler_settings(
                    FlatBoard::settings(), pascal::x86::conventions(bytes_of(Width)));
                settings.declare({gcc_flags, gcc_libc});
                return settings;
            },
        .translate = build_source<Width>,
        .make_board = [](const Settings& settings, Terminal& terminal) -> std::unique_ptr<Board> {
            return std::make_unique<FlatBoard>(is_long ? "x86_64" : "x86_32", Width, settings,
                                               terminal);
        },
        .list_microcode = [](std::string_view name) { return list_microcode(Width, name); },
        .microcode_names = [] { return microcode_names(Width); },
        .elf_number = is_long ? EM_X86_64 : EM_386,
        .read_frames = stack::x86_frames,
        .refill_causes = {"fetch", "wait_states", "bus_wait"},
        .infer_phases = [](const Image& image) { return infer_phases(image, Width); },
    };
}

} // namespace

Machine machine_32() {
    return machine_of<Mode::x32>();
}
Machine machine_64() {
    return machine_of<Mode::x64>();
}

} // namespace callsim::x86
