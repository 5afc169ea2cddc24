#include "callsim/toolchain/image/elf_machines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace callsim {
namespace {

std::vector<ElfMachine>& known_elf_machines() {
    static std::vector<ElfMachine> all{std::begin(elf_machines), std::end(elf_machines)};
    return all;
}

template <typename Key>
std::optional<ElfMachine> elf_machine_with(Key ElfMachine::*field, Key key) {
    const auto found = std::ranges::find(known_elf_machines(), key, field);
    return found != known_elf_machines().end() ? std::optional{*found} : std::nullopt;
}

} // namespace

void register_elf_machine(const ElfMachine& machine) {
    for (const ElfMachine& known : known_elf_machines()) {
        if (known == machine) {
            return;
        }
        if (known.name == machine.name || known.number == machine.number) {
            throw std::invalid_argument{
                fmt::format(R"(the ELF form of "{}" clashes with that of "{}", number {})",
                            machine.name, known.name, known.number)};
        }
    }
    known_elf_machines().push_back(machine);
}

std::optional<ElfMachine> elf_machine_named(std::string_view name) {
    return elf_machine_with(&ElfMachine::name, name);
}

std::optional<ElfMachine> elf_machine_numbered(std::uint16_t number) {
    return elf_machine_with(&ElfMachine::number, number);
}

} // namespace callsim
