#include "callsim/loaders/decoders.hpp"
#include "callsim/loaders/elf_code.hpp"
#include "callsim/toolchain/image/elf_machines.hpp"

#include <elfutils/libdw.h>
#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <sstream>
#include <unordered_map>
#include <utility>

namespace callsim::loaders {
namespace {

void require(bool holds, std::string_view part) {
    if (!holds) {
        throw BadImage{fmt::format("the ELF file is truncated or corrupt in its {}", part)};
    }
}

[[noreturn]] void refuse_dynamic() {
    throw BadImage{"the program is dynamically linked; link it with gcc -static, or give callsim "
                   "the .c file"};
}

class ElfReader {
public:
    ElfReader(Elf* elf, std::string_view bytes) : elf_{elf}, bytes_{bytes} {
        image_.elf_file = std::make_shared<std::string>(bytes);
    }

    Image read() {
        require(gelf_getehdr(elf_, &header_) != nullptr, "header");
        read_header();
        read_segments();
        read_sections();
        mark_end();
        if (is_x86()) {
            list_procedures();
        }
        return std::move(image_);
    }

private:
    [[nodiscard]] bool is_x86() const {
        return header_.e_machine == EM_386 || header_.e_machine == EM_X86_64;
    }

    [[nodiscard]] bool is_in_file(std::uint64_t offset, std::uint64_t size) const {
        return offset <= bytes_.size() && size <= bytes_.size() - offset;
    }

    /// Many entries can point at the same bytes, so what is copied out is counted.
    std::string_view counted(std::string_view copied, std::string_view part) {
        copied_ += copied.size();
        require(copied_ <= 4 * bytes_.size(), part);
        return copied;
    }

    void read_header() {
        const std::optional<ElfMachine> machine = elf_machine_numbered(header_.e_machine);
        if (!machine) {
            throw BadImage{fmt::format("the program is for a processor that is not modelled here "
                                       "(ELF machine {})",
                                       header_.e_machine)};
        }
        bias_ = load_bias(header_.e_type);
        if (header_.e_type != ET_EXEC && (header_.e_type != ET_DYN || !is_x86())) {
            throw BadImage{"the ELF file is not an executable with fixed addresses; link it first"};
        }
        image_.machine = machine->name;
        if (header_.e_entry != machine->no_entry()) {
            image_.entry = header_.e_entry + bias_;
        }
    }

    /// What a segment has beyond its bytes in the file is zero, as memory is at the start.
    void read_segments() {
        std::vector<GElf_Phdr> segments(header_.e_phnum);
        for (int i = 0; i < header_.e_phnum; ++i) {
            require(gelf_getphdr(elf_, i, &segments[i]) != nullptr, "program headers");
            if (segments[i].p_type == PT_INTERP ||
                (segments[i].p_type == PT_DYNAMIC && !relocates_itself(segments[i]))) {
                refuse_dynamic();
            }
        }
        std::erase_if(segments, [](const GElf_Phdr& segment) { return segment.p_type != PT_LOAD; });
        // Some linkers leave the physical addresses unset.
        const bool has_physical = std::ranges::any_of(segments, &GElf_Phdr::p_paddr);
        for (const GElf_Phdr& segment : segments) {
            const std::uint64_t address =
                bias_ + (has_physical ? segment.p_paddr : segment.p_vaddr);
            if (segment.p_memsz > segment.p_filesz) {
                require(address + segment.p_memsz > address, "program headers");
                zeros_end_ = std::max(zeros_end_, address + segment.p_memsz);
            }
            require(is_in_file(segment.p_offset, segment.p_filesz), "code");
            append_bytes(image_, address,
                         counted(bytes_.substr(segment.p_offset, segment.p_filesz), "code"));
        }
    }

    /// As a program from gcc -static-pie does. A shared library has no such flag.
    [[nodiscard]] bool relocates_itself(const GElf_Phdr& dynamic) const {
        Elf_Data* table = elf_getdata_rawchunk(elf_, static_cast<std::int64_t>(dynamic.p_offset),
                                               dynamic.p_filesz, ELF_T_DYN);
        GElf_Dyn entry{};
        for (int i = 0; gelf_getdyn(table, i, &entry) != nullptr; ++i) {
            if (entry.d_tag == DT_FLAGS_1) {
                return (entry.d_un.d_val & DF_1_PIE) != 0;
            }
        }
        return false;
    }

    /// The part that gcc splits off a function, for its rare paths, is no procedure.
    void list_procedures() {
        const ElfCode code{*image_.elf_file};
        for (const Image::Extent& procedure : code.unwound_procedures()) {
            sizes_.try_emplace(procedure.address, procedure.size);
        }
        for (const auto& [address, chooser] : code.stubs()) {
            if (const auto name = indirect_names_.find(chooser); name != indirect_names_.end()) {
                image_.symbols.push_back({name->second + "@plt", address, true});
            }
        }
        for (const Image::Symbol& symbol : image_.symbols) {
            if (symbol.name.find(".cold") != std::string::npos) {
                sizes_.erase(symbol.value);
            }
        }
        for (const auto& [address, size] : sizes_) {
            image_.procedures.push_back({address, size});
        }
    }

    /// The linker's name for where the zeros end, which a stripped file has lost.
    void mark_end() {
        const auto says_so = [this](const Image::Symbol& symbol) {
            return symbol.name == "_end" && symbol.value >= zeros_end_;
        };
        if (zeros_end_ != 0 && std::ranges::none_of(image_.symbols, says_so)) {
            image_.symbols.push_back({"_end", zeros_end_});
        }
    }

    void read_sections() {
        // libelf takes a section table that is cut off for no table at all.
        require(
            is_in_file(header_.e_shoff, gelf_fsize(elf_, ELF_T_SHDR, header_.e_shnum, EV_CURRENT)),
            "section headers");
        bool has_symbols = false;
        bool has_lines = false;
        for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section)) != nullptr;) {
            GElf_Shdr header{};
            require(gelf_getshdr(section, &header) != nullptr, "section headers");
            const char* name = elf_strptr(elf_, header_.e_shstrndx, header.sh_name);
            require(name != nullptr, "section names");
            has_lines = has_lines || std::strcmp(name, ".debug_line") == 0;
            if (header.sh_type == SHT_SYMTAB) {
                require(!std::exchange(has_symbols, true), "symbols");
                read_symbols(elf_getdata(section, nullptr), header.sh_link);
            } else if (std::strcmp(name, ".callsim") == 0) {
                require(is_in_file(header.sh_offset, header.sh_size), "notes");
                read_notes(counted(bytes_.substr(header.sh_offset, header.sh_size), "notes"));
            }
        }
        if (has_lines) {
            read_line_tables();
        }
    }

    void read_symbols(Elf_Data* table, std::size_t names) {
        require(table != nullptr, "symbols");
        // The first name at an address is shown, and a library has "_IO_puts" beside "puts".
        std::vector<Image::Symbol> functions;
        GElf_Sym symbol{};
        for (int i = 1; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
            const char* name = elf_strptr(elf_, names, symbol.st_name);
            require(name != nullptr, "symbols");
            const int type = GELF_ST_TYPE(symbol.st_info);
            if (*name == '\0' || symbol.st_shndx == SHN_UNDEF ||
                (type > STT_FUNC && type != STT_GNU_IFUNC)) {
                continue;
            }
            const bool is_label = symbol.st_shndx != SHN_ABS;
            const Image::Symbol added{std::string{counted(name, "symbols")},
                                      symbol.st_value + (is_label ? bias_ : 0), is_label};
            if (type == STT_GNU_IFUNC) {
                std::string& known = indirect_names_[added.value];
                known = known.empty() || added.name.size() < known.size() ? added.name : known;
                continue;
            }
            if (type == STT_FUNC && symbol.st_size != 0) {
                sizes_.try_emplace(added.value, symbol.st_size);
            }
            (type == STT_FUNC ? functions : image_.symbols).push_back(added);
        }
        std::ranges::stable_sort(functions, {}, [](const auto& each) {
            return std::pair{each.name.starts_with('_'), each.name.size()};
        });
        image_.symbols.insert(image_.symbols.end(), functions.begin(), functions.end());
    }

    void read_notes(std::string_view text) {
        std::istringstream rows{std::string{text}};
        for (Image::Note note; rows >> note.kind;) {
            rows >> note.address >> note.size >> note.offset >> note.bytes;
            require(!std::getline(rows.ignore(), note.text).fail(), "notes");
            image_.notes.push_back(note);
        }
    }

    void read_line_tables() {
        const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf{
            dwarf_begin_elf(elf_, DWARF_C_READ, nullptr), dwarf_end};
        require(dwarf != nullptr, "source lines");
        Dwarf_CU* unit = nullptr;
        Dwarf_Lines* rows = nullptr;
        std::size_t count = 0;
        int status = 0;
        for (Dwarf_Off offset = 0;
             (status = dwarf_next_lines(dwarf.get(), offset, &offset, &unit, nullptr, nullptr,
                                        &rows, &count)) == 0;) {
            for (std::size_t i = 0; i + 1 < count; ++i) {
                read_line(dwarf_onesrcline(rows, i), dwarf_onesrcline(rows, i + 1));
            }
        }
        require(status > 0, "source lines");
    }

    /// A row reaches to the address of the next.
    void read_line(Dwarf_Line* row, Dwarf_Line* next) {
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        int number = 0;
        bool ends_sequence = false;
        require(dwarf_lineaddr(row, &start) == 0 && dwarf_lineaddr(next, &end) == 0 &&
                    dwarf_lineno(row, &number) == 0 &&
                    dwarf_lineendsequence(row, &ends_sequence) == 0,
                "source lines");
        if (!ends_sequence && end > start) {
            image_.lines.push_back({start + bias_, end - start,
                                    file_index(dwarf_linesrc(row, nullptr, nullptr)),
                                    static_cast<std::uint32_t>(number)});
        }
    }

    std::uint32_t file_index(const char* name) {
        require(name != nullptr, "source lines");
        const auto [entry, is_new] = file_indices_.try_emplace(name, image_.files.size());
        if (is_new) {
            image_.files.emplace_back(counted(name, "source lines"));
        }
        return entry->second;
    }

    Elf* elf_;
    std::string_view bytes_;
    GElf_Ehdr header_{};
    Image image_;
    std::size_t copied_ = 0;
    std::uint64_t bias_ = 0;
    std::uint64_t zeros_end_ = 0;
    std::map<std::uint64_t, std::uint64_t> sizes_; ///< of functions, by address
    /// Of the functions that the C library chooses at the start, by the address of each chooser.
    std::map<std::uint64_t, std::string> indirect_names_;
    std::unordered_map<const char*, std::uint32_t> file_indices_; ///< libdw keeps each name once
};

} // namespace

Image decode_elf(std::string bytes) {
    if (!bytes.starts_with(ELFMAG)) {
        throw BadImage{"this is not an ELF file; any other image is known by its extension"};
    }
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf{elf_memory(bytes.data(), bytes.size()), elf_end};
    return ElfReader{elf.get(), bytes}.read();
}

} // namespace callsim::loaders
