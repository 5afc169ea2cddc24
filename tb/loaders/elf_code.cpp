#include "callsim/loaders/elf_code.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <string_view>

namespace callsim::loaders {
namespace {

/// Zero where the bytes end first.
template <typename Number>
Number number_at(std::string_view bytes, std::uint64_t offset) {
    Number number = 0;
    if (offset <= bytes.size() && sizeof number <= bytes.size() - offset) {
        std::memcpy(&number, bytes.data() + offset, sizeof number);
    }
    return number;
}

using UnwindFrame = std::unique_ptr<Dwarf_Frame, void (*)(void*)>;

UnwindFrame frame_at(Dwarf_CFI* table, std::uint64_t address) {
    Dwarf_Frame* frame = nullptr;
    return {dwarf_cfi_addrframe(table, address, &frame) == 0 ? frame : nullptr, std::free};
}

/// Compilers for x86 give each range as two 32-bit numbers, the first relative to its own place.
bool has_usual_ranges(const Dwarf_CIE& common) {
    const std::string_view letters = common.augmentation;
    return (letters.ends_with('R') || letters.ends_with("RS")) &&
           common.augmentation_data_size != 0 &&
           common.augmentation_data[common.augmentation_data_size - 1] ==
               (DW_EH_PE_pcrel | DW_EH_PE_sdata4);
}

Elf* open_elf(std::string& file) {
    elf_version(EV_CURRENT);
    return elf_memory(file.data(), file.size());
}

} // namespace

struct ElfCode::Section {
    std::string_view name;
    GElf_Shdr header;
    Elf_Data* data;

    [[nodiscard]] std::string_view bytes() const {
        return {static_cast<const char*>(data->d_buf), data->d_size};
    }
};

std::uint64_t load_bias(unsigned elf_type) {
    return elf_type == ET_DYN ? 0x40'0000 : 0;
}

std::string with_entry(std::string file, std::uint64_t entry) {
    entry -= load_bias(number_at<Elf64_Half>(file, offsetof(Elf64_Ehdr, e_type)));
    std::memcpy(&file[offsetof(Elf64_Ehdr, e_entry)], &entry, file[EI_CLASS] == ELFCLASS64 ? 8 : 4);
    return file;
}

ElfCode::ElfCode(std::string file)
    : file_{std::move(file)}, elf_{open_elf(file_), elf_end},
      unwinding_{dwarf_getcfi_elf(elf_.get()), dwarf_cfi_end},
      bias_{load_bias(number_at<Elf64_Half>(file_, offsetof(Elf64_Ehdr, e_type)))},
      is_long_{gelf_getclass(elf_.get()) == ELFCLASS64} {}

std::vector<ElfCode::Section> ElfCode::sections() const {
    std::size_t names = 0;
    elf_getshdrstrndx(elf_.get(), &names);
    std::vector<Section> all;
    for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf_.get(), each)) != nullptr;) {
        GElf_Shdr header{};
        gelf_getshdr(each, &header);
        const char* name = elf_strptr(elf_.get(), names, header.sh_name);
        Elf_Data* data = (header.sh_flags & SHF_ALLOC) != 0 ? elf_rawdata(each, nullptr) : nullptr;
        if (name != nullptr && data != nullptr && data->d_buf != nullptr) {
            all.push_back({name, header, data});
        }
    }
    return all;
}

std::vector<Image::Extent> ElfCode::executable_ranges() const {
    std::vector<Image::Extent> ranges;
    GElf_Phdr segment{};
    for (int index = 0; gelf_getphdr(elf_.get(), index, &segment) != nullptr; ++index) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) {
            ranges.push_back({segment.p_vaddr + bias_, segment.p_filesz});
        }
    }
    return ranges;
}

std::vector<Image::Extent> ElfCode::unwound_procedures() const {
    const std::vector<Section> all = sections();
    const auto table = std::ranges::find(all, ".eh_frame", &Section::name);
    std::vector<Image::Extent> procedures;
    std::set<Dwarf_Off> usual;
    Dwarf_CFI_Entry entry{};
    const auto* identity = reinterpret_cast<const unsigned char*>(file_.data());
    for (Dwarf_Off offset = 0, next = 0;
         table != all.end() &&
         dwarf_next_cfi(identity, table->data, true, offset, &next, &entry) == 0;
         offset = next) {
        if (dwarf_cfi_cie_p(&entry)) {
            if (has_usual_ranges(entry.cie)) {
                usual.insert(offset);
            }
        } else if (usual.contains(entry.fde.CIE_pointer)) {
            const auto place =
                entry.fde.start - static_cast<const std::uint8_t*>(table->data->d_buf);
            const std::uint64_t start =
                table->header.sh_addr + place + number_at<std::int32_t>(table->bytes(), place);
            if (begins_procedure(start)) {
                procedures.push_back(
                    {start + bias_, number_at<std::uint32_t>(table->bytes(), place + 4)});
            }
        }
    }
    return procedures;
}

bool ElfCode::begins_procedure(std::uint64_t at) const {
    const UnwindFrame frame = frame_at(unwinding_.get(), at);
    Dwarf_Op* rule = nullptr;
    std::size_t length = 0;
    return frame && dwarf_frame_cfa(frame.get(), &rule, &length) == 0 && length == 1 &&
           rule->atom == DW_OP_bregx && rule->number2 == (is_long_ ? 8 : 4);
}

std::optional<bool> ElfCode::is_saved(int dwarf_register, std::uint64_t at) const {
    const UnwindFrame frame = frame_at(unwinding_.get(), at - bias_);
    std::array<Dwarf_Op, 3> room{};
    Dwarf_Op* rule = nullptr;
    std::size_t length = 0;
    if (!frame ||
        dwarf_frame_register(frame.get(), dwarf_register, room.data(), &rule, &length) != 0) {
        return std::nullopt;
    }
    return length != 0;
}

std::map<std::uint64_t, std::uint64_t> ElfCode::stubs() const {
    const std::vector<Section> all = sections();
    const auto jumps = std::ranges::find(all, ".plt", &Section::name);
    const auto slots = std::ranges::find(all, ".got.plt", &Section::name);
    const auto relocations = std::ranges::find(all, ".rela.plt", &Section::name);
    if (jumps == all.end() || slots == all.end()) {
        return {};
    }
    // A 64-bit file names the chooser in the slot's relocation, and a 32-bit one in the slot.
    std::map<std::uint64_t, std::uint64_t> choosers;
    for (std::size_t at = 0; relocations != all.end() && at < relocations->bytes().size();
         at += sizeof(Elf64_Rela)) {
        choosers[number_at<Elf64_Addr>(relocations->bytes(), at)] =
            number_at<Elf64_Addr>(relocations->bytes(), at + offsetof(Elf64_Rela, r_addend));
    }
    constexpr std::uint16_t jump_through_memory = 0x25FF;
    constexpr std::size_t jump_bytes = 6;
    std::map<std::uint64_t, std::uint64_t> found;
    for (std::size_t at = 0; at < jumps->bytes().size(); at += 8) {
        if (number_at<std::uint16_t>(jumps->bytes(), at) == jump_through_memory) {
            const std::uint64_t stub = jumps->header.sh_addr + at;
            const std::uint64_t slot = number_at<std::int32_t>(jumps->bytes(), at + 2) +
                                       (is_long_ ? stub + jump_bytes : 0);
            found[stub + bias_] =
                bias_ + (is_long_
                             ? choosers[slot]
                             : number_at<Elf32_Addr>(slots->bytes(), slot - slots->header.sh_addr));
        }
    }
    return found;
}

} // namespace callsim::loaders
