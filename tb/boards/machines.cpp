#include "callsim/boards/machines.hpp"

#include "callsim/toolchain/image/elf_machines.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

namespace callsim {

/// Made by CMakeLists.txt, from cmake/Machines.cmake.
std::vector<Machine> built_in_machines();

namespace {

constexpr std::size_t most_machines = 64;

/// Why a machine cannot join the others; empty if it can.
std::string flaw_of(const Machine& machine, const std::vector<Machine>& others) {
    if (machine.name.empty() || machine.settings == nullptr || machine.make_board == nullptr) {
        return "it needs a name, settings and make_board";
    }
    if (!machine.source_extensions.empty() && machine.translate == nullptr) {
        return "it has source_extensions, and so needs translate";
    }
    if (machine.word.bytes == 0 || machine.word.bytes > sizeof(std::uint64_t)) {
        return "its word must have from 1 to 8 bytes";
    }
    if ((machine.list_microcode == nullptr) != (machine.microcode_names == nullptr)) {
        return "it needs both list_microcode and microcode_names, or neither";
    }
    if (std::ranges::count(others, machine.name, &Machine::name) != 0) {
        return "its name is taken";
    }
    for (const OwnImageFormat& format : machine.image_formats) {
        const auto has_it = [&format](const Machine& other) {
            return other.own_format(format.extension) != nullptr;
        };
        if (is_image_extension(format.extension) || std::ranges::any_of(others, has_it)) {
            return fmt::format("the extension {} is taken", format.extension);
        }
        if (format.load == nullptr || format.encode == nullptr) {
            return fmt::format("the format {} needs load and encode", format.extension);
        }
    }
    return others.size() < most_machines ? "" : fmt::format("there are {} already", most_machines);
}

void add_machine(std::vector<Machine>& all, Machine machine) {
    if (const std::string flaw = flaw_of(machine, all); !flaw.empty()) {
        throw std::invalid_argument{
            fmt::format("the machine \"{}\" cannot be registered: {}", machine.name, flaw)};
    }
    if (machine.elf_number != EM_NONE) {
        register_elf_machine(
            {machine.name, machine.elf_number,
             static_cast<std::uint8_t>(machine.word.bytes > 4 ? ELFCLASS64 : ELFCLASS32),
             static_cast<std::uint8_t>(machine.word.is_big_endian ? ELFDATA2MSB : ELFDATA2LSB)});
    }
    all.push_back(std::move(machine));
}

std::vector<Machine>& registry() {
    static std::vector<Machine> all = [] {
        std::vector<Machine> first;
        // Programs point at their machines, so these must never move.
        first.reserve(most_machines);
        for (Machine& machine : built_in_machines()) {
            add_machine(first, std::move(machine));
        }
        return first;
    }();
    return all;
}

} // namespace

std::string Radix::operator()(std::uint64_t value) const {
    return is_octal ? fmt::format("{:0{}o}", value, digits) : fmt::format("{:0{}X}", value, digits);
}

const OwnImageFormat* Machine::own_format(std::string_view extension) const {
    const auto found = std::ranges::find(image_formats, extension, &OwnImageFormat::extension);
    return found != image_formats.end() ? &*found : nullptr;
}

void register_machine(Machine machine) {
    add_machine(registry(), std::move(machine));
}

std::span<const Machine> machines() {
    return registry();
}

void require_editable_microcode(const Machine& machine) {
    const auto is_editable = [](const Machine& it) {
        return it.microcode_source != nullptr && it.load_microcode != nullptr &&
               it.microcode_names != nullptr;
    };
    if (is_editable(machine)) {
        return;
    }
    std::string others;
    for (const Machine& other : machines()) {
        others += is_editable(other) ? fmt::format(" {}", other.name) : "";
    }
    throw InputError{
        fmt::format("callsim: error: the microcode of {} cannot be edited; that of these can:{}",
                    machine.name, others)};
}

const Machine& find_machine(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Machine& machine : machines()) {
        if (machine.name == name) {
            return machine;
        }
        names.push_back(machine.name);
    }
    throw InputError{fmt::format("callsim: error: unknown machine \"{}\"; the machines are {}",
                                 name, fmt::join(names, ", "))};
}

} // namespace callsim
