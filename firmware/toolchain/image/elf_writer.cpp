#include "callsim/toolchain/image/elf_writer.hpp"

#include "callsim/toolchain/image/dwarf_writer.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <memory>

namespace callsim {
namespace {

class StringTable {
public:
    GElf_Word add(std::string_view text) {
        const auto offset = static_cast<GElf_Word>(bytes_.size());
        bytes_.append(text).push_back('\0');
        return offset;
    }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_{'\0'};
};

/// Segment i is section i + 1 and program header i.
class ElfWriter {
public:
    ElfWriter(const Image& image, const ElfMachine& machine, const std::filesystem::path& output)
        : image_{image}, machine_{machine}, output_{output} {}

    std::string write() {
        // libelf writes only to a file.
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::tmpfile(), std::fclose};
        require(file != nullptr, std::strerror(errno));
        elf_version(EV_CURRENT);
        const std::unique_ptr<Elf, int (*)(Elf*)> elf{
            elf_begin(fileno(file.get()), ELF_C_WRITE, nullptr), elf_end};
        elf_ = elf.get();
        require(elf_ != nullptr && gelf_newehdr(elf_, machine_.word_class) != nullptr);

        add_code();
        add_symbols();
        add_source_lines();
        add_notes();
        describe_file(add_section_names());
        describe_segments();

        const std::int64_t size = elf_update(elf_, ELF_C_WRITE);
        require(size >= 0);
        std::string bytes(size, '\0');
        std::rewind(file.get());
        require(std::fread(bytes.data(), bytes.size(), 1, file.get()) == 1, "cannot read it back");
        return bytes;
    }

private:
    void require(bool holds, const char* reason = nullptr) const {
        if (!holds) {
            throw InputError{fmt::format("{}: error: cannot make an ELF file: {}", output_.string(),
                                         reason != nullptr ? reason : elf_errmsg(-1))};
        }
    }

    Elf_Scn* add_section(std::string_view name, GElf_Shdr header, std::string bytes) {
        Elf_Scn* section = elf_newscn(elf_);
        Elf_Data* data = elf_newdata(section);
        require(data != nullptr);
        const bool is_symbols = header.sh_type == SHT_SYMTAB;
        data->d_size = bytes.size();
        data->d_buf = contents_.emplace_back(std::move(bytes)).data();
        data->d_type = is_symbols ? ELF_T_SYM : ELF_T_BYTE;
        data->d_align = is_symbols ? machine_.address_bytes() : 1;
        header.sh_name = section_names_.add(name);
        require(gelf_update_shdr(section, &header) != 0);
        return section;
    }

    static GElf_Shdr of_type(GElf_Word type) {
        GElf_Shdr header{};
        header.sh_type = type;
        return header;
    }

    void add_code() {
        for (const Image::Segment& segment : image_.segments) {
            GElf_Shdr header = of_type(SHT_PROGBITS);
            header.sh_flags = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR;
            header.sh_addr = segment.address;
            require(segment.address + segment.bytes.size() - 1 <= machine_.no_entry(),
                    "an address is too large for this machine");
            add_section(contents_.empty() ? ".text" : fmt::format(".text.{}", contents_.size()),
                        header, {segment.bytes.begin(), segment.bytes.end()});
        }
    }

    /// A label in reserved space has no section of its own, and goes with the code before it.
    [[nodiscard]] GElf_Section section_of(const Image::Symbol& symbol) const {
        const auto before =
            std::ranges::upper_bound(image_.segments, symbol.value, {}, &Image::Segment::address) -
            image_.segments.begin();
        const bool has_section = symbol.is_label && !image_.segments.empty();
        return static_cast<GElf_Section>(
            has_section ? std::clamp<std::ptrdiff_t>(before, 1, SHN_LORESERVE - 1) : SHN_ABS);
    }

    void add_symbols() {
        GElf_Shdr header = of_type(SHT_SYMTAB);
        header.sh_link = static_cast<GElf_Word>(contents_.size() + 2); // the next section
        header.sh_info = 1;
        header.sh_entsize = gelf_fsize(elf_, ELF_T_SYM, 1, EV_CURRENT);
        const std::string blank((image_.symbols.size() + 1) * header.sh_entsize, '\0');
        Elf_Data* table = elf_getdata(add_section(".symtab", header, blank), nullptr);
        StringTable names;
        int index = 0;
        for (const Image::Symbol& symbol : image_.symbols) {
            GElf_Sym entry{};
            entry.st_name = names.add(symbol.name);
            entry.st_info = GELF_ST_INFO(STB_GLOBAL, STT_NOTYPE);
            entry.st_shndx = section_of(symbol);
            entry.st_value = symbol.value & machine_.no_entry();
            require(gelf_update_sym(table, ++index, &entry) != 0);
        }
        add_section(".strtab", of_type(SHT_STRTAB), names.bytes());
    }

    void add_source_lines() {
        if (!image_.lines.empty()) {
            const DwarfSections dwarf = encode_dwarf(image_, machine_);
            add_section(".debug_abbrev", of_type(SHT_PROGBITS), dwarf.abbrev);
            add_section(".debug_info", of_type(SHT_PROGBITS), dwarf.info);
            add_section(".debug_line", of_type(SHT_PROGBITS), dwarf.line);
        }
    }

    void add_notes() {
        std::string text;
        for (const Image::Note& note : image_.notes) {
            text += fmt::format("{} {} {} {} {} {}\n", note.kind, note.address, note.size,
                                note.offset, note.bytes, note.text);
        }
        if (!text.empty()) {
            add_section(".callsim", of_type(SHT_PROGBITS), std::move(text));
        }
    }

    std::size_t add_section_names() {
        constexpr std::string_view name = ".shstrtab";
        StringTable complete = section_names_;
        complete.add(name);
        return elf_ndxscn(add_section(name, of_type(SHT_STRTAB), complete.bytes()));
    }

    void describe_file(std::size_t names_section) {
        require(names_section < SHN_LORESERVE, "the program has too many separate parts");
        GElf_Ehdr header{};
        require(gelf_getehdr(elf_, &header) != nullptr);
        header.e_ident[EI_DATA] = machine_.byte_order;
        header.e_type = ET_EXEC;
        header.e_machine = machine_.number;
        header.e_version = EV_CURRENT;
        header.e_entry = image_.entry.value_or(machine_.no_entry());
        header.e_shstrndx = static_cast<GElf_Half>(names_section);
        require(gelf_update_ehdr(elf_, &header) != 0);
    }

    void describe_segments() {
        const std::size_t count = image_.segments.size();
        require(count == 0 || gelf_newphdr(elf_, count) != nullptr);
        require(elf_update(elf_, ELF_C_NULL) >= 0); // gives the sections their offsets
        for (std::size_t i = 0; i < count; ++i) {
            GElf_Shdr section{};
            require(gelf_getshdr(elf_getscn(elf_, i + 1), &section) != nullptr);
            GElf_Phdr segment{.p_type = PT_LOAD,
                              .p_flags = PF_R | PF_W | PF_X,
                              .p_offset = section.sh_offset,
                              .p_vaddr = section.sh_addr,
                              .p_paddr = section.sh_addr,
                              .p_filesz = section.sh_size,
                              .p_memsz = section.sh_size,
                              .p_align = 1};
            require(gelf_update_phdr(elf_, static_cast<int>(i), &segment) != 0);
        }
    }

    const Image& image_;
    const ElfMachine& machine_;
    const std::filesystem::path& output_;
    Elf* elf_ = nullptr;
    std::deque<std::string> contents_; ///< of each section; libelf keeps pointers into them
    StringTable section_names_;
};

} // namespace

std::string encode_elf(const Image& image, const std::filesystem::path& output) {
    const std::optional<ElfMachine> machine = elf_machine_named(image.machine);
    if (!machine) {
        throw InputError{fmt::format("{}: error: there is no ELF form for the machine \"{}\"",
                                     output.string(), image.machine)};
    }
    return ElfWriter{image, *machine, output}.write();
}

} // namespace callsim
