#include "callsim/toolchain/image/dwarf_writer.hpp"

#include <dwarf.h>

// libdw only reads DWARF, so these few records are written here.
namespace callsim {
namespace {

constexpr unsigned dwarf_version = 4;

class DwarfBuffer {
public:
    explicit DwarfBuffer(const ElfMachine& machine) : machine_{machine} {}

    DwarfBuffer& bytes(std::initializer_list<unsigned> values) {
        for (const unsigned value : values) {
            data_ += static_cast<char>(value);
        }
        return *this;
    }
    DwarfBuffer& fixed(std::uint64_t value, unsigned size) {
        for (unsigned i = 0; i < size; ++i) {
            const unsigned place = machine_.byte_order == ELFDATA2LSB ? i : size - 1 - i;
            data_ += static_cast<char>(value >> 8 * place);
        }
        return *this;
    }
    DwarfBuffer& address(std::uint64_t value) { return fixed(value, machine_.address_bytes()); }
    /// Signed LEB128; that of a number from 0 up is valid as unsigned too.
    DwarfBuffer& leb128(std::int64_t value) {
        for (; value < -64 || value > 63; value >>= 7) {
            data_ += static_cast<char>(value | 0x80);
        }
        data_ += static_cast<char>(value & 0x7F);
        return *this;
    }
    DwarfBuffer& text(std::string_view value) { return append(value).bytes({0}); }
    DwarfBuffer& append(std::string_view value) {
        data_ += value;
        return *this;
    }

    [[nodiscard]] const std::string& data() const { return data_; }
    [[nodiscard]] std::string with_length() const {
        return DwarfBuffer{machine_}.fixed(data_.size(), 4).append(data_).data();
    }

private:
    const ElfMachine& machine_;
    std::string data_;
};

std::string line_header(const Image& image, const ElfMachine& machine) {
    DwarfBuffer header{machine};
    header.bytes({1, 1, 1});  // instruction length, operations in one, every row is a statement
    header.bytes({0, 1, 13}); // line base and range (special opcodes go unused), opcode base
    header.bytes({0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1}); // operands of the standard opcodes
    header.bytes({0});                                  // no directories
    for (const std::string& file : image.files) {
        header.text(file).bytes({0, 0, 0});
    }
    return header.bytes({0}).with_length();
}

/// One sequence for each run of lines that has no gap.
std::string line_table(const Image& image, const ElfMachine& machine) {
    DwarfBuffer table{machine};
    table.fixed(dwarf_version, 2).append(line_header(image, machine));
    const Image::Line* previous = nullptr;
    for (std::size_t i = 0; i < image.lines.size(); ++i) {
        const Image::Line& line = image.lines[i];
        if (previous == nullptr) {
            table.bytes({0, 1 + machine.address_bytes(), DW_LNE_set_address}).address(line.address);
        }
        if (previous == nullptr || previous->file != line.file) {
            table.bytes({DW_LNS_set_file}).leb128(line.file + 1);
        }
        const std::int64_t number = previous == nullptr ? 1 : previous->number;
        table.bytes({DW_LNS_advance_line}).leb128(line.number - number).bytes({DW_LNS_copy});
        table.bytes({DW_LNS_advance_pc}).leb128(static_cast<std::int64_t>(line.size));
        previous = &line;
        if (i + 1 == image.lines.size() || image.lines[i + 1].address != line.address + line.size) {
            table.bytes({0, 1, DW_LNE_end_sequence});
            previous = nullptr;
        }
    }
    return table.with_length();
}

} // namespace

DwarfSections encode_dwarf(const Image& image, const ElfMachine& machine) {
    DwarfBuffer abbrev{machine};
    abbrev.bytes({1, DW_TAG_compile_unit, DW_CHILDREN_no});
    abbrev.bytes({DW_AT_name, DW_FORM_string, DW_AT_stmt_list, DW_FORM_sec_offset});
    abbrev.bytes({DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr, 0, 0, 0});

    DwarfBuffer info{machine};
    info.fixed(dwarf_version, 2).fixed(0, 4).bytes({machine.address_bytes()});
    info.bytes({1}).text(image.files.at(0)).fixed(0, 4);
    info.address(image.lines.front().address);
    info.address(image.lines.back().address + image.lines.back().size);

    return {abbrev.data(), info.with_length(), line_table(image, machine)};
}

} // namespace callsim
