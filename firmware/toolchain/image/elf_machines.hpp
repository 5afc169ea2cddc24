#pragma once

#include <elf.h>

#include <cstdint>
#include <optional>
#include <string_view>

namespace callsim {

struct ElfMachine {
    std::string_view name;
    std::uint16_t number;
    std::uint8_t word_class;
    std::uint8_t byte_order;

    bool operator==(const ElfMachine&) const = default;

    [[nodiscard]] constexpr unsigned address_bytes() const {
        return word_class == ELFCLASS64 ? 8 : 4;
    }
    /// Stands for no entry point, since these machines can start at 0.
    [[nodiscard]] constexpr std::uint64_t no_entry() const {
        return ~std::uint64_t{0} >> (64 - 8 * address_bytes());
    }
};

/// Those of release 0.1, whose files a program can write and load without linking any board. A new
/// machine states its number in its Machine instead.
inline constexpr ElfMachine elf_machines[] = {
    {"", EM_NONE, ELFCLASS32, ELFDATA2LSB},         {"pdp11", EM_PDP11, ELFCLASS32, ELFDATA2LSB},
    {"samson", 0x5A53, ELFCLASS32, ELFDATA2LSB},    {"s360", EM_S390, ELFCLASS32, ELFDATA2MSB},
    {"i8086", 0x8086, ELFCLASS32, ELFDATA2LSB},     {"x86-32", EM_386, ELFCLASS32, ELFDATA2LSB},
    {"x86-64", EM_X86_64, ELFCLASS64, ELFDATA2LSB},
};

/// Makes a machine known to the writer and the loader, unless it is. Throws std::invalid_argument
/// if its name or its number stands for something else.
void register_elf_machine(const ElfMachine& machine);

std::optional<ElfMachine> elf_machine_named(std::string_view name);
std::optional<ElfMachine> elf_machine_numbered(std::uint16_t number);

} // namespace callsim
