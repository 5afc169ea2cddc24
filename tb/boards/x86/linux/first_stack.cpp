#include "callsim/boards/x86/linux/first_stack.hpp"

#include <elf.h>
#include <fmt/format.h>

#include <cstring>

namespace callsim::x86::kernel {
namespace {

/// A linker puts the file's own headers at the start of the first segment, so an image of any
/// format has them.
struct ProgramHeaders {
    Address address = 0;
    Word count = 0;
    Word size = 0; ///< of each
    Address end_of_data = 0;
    bool has_thread_storage = false;
};

template <typename FileHeader, typename Header>
ProgramHeaders read_program_headers(const Image::Segment& first) {
    FileHeader file{};
    std::memcpy(&file, first.bytes.data(), std::min(sizeof file, first.bytes.size()));
    if (std::memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_phoff > first.bytes.size() ||
        file.e_phnum * sizeof(Header) > first.bytes.size() - file.e_phoff) {
        return {};
    }
    ProgramHeaders all{first.address + file.e_phoff, file.e_phnum, sizeof(Header)};
    for (std::size_t index = 0; index < all.count; ++index) {
        Header header{};
        std::memcpy(&header, &first.bytes[file.e_phoff + index * sizeof header], sizeof header);
        all.has_thread_storage = all.has_thread_storage || header.p_type == PT_TLS;
        if (header.p_type == PT_LOAD) {
            all.end_of_data =
                (file.e_type == ET_DYN ? first.address : 0) + header.p_vaddr + header.p_memsz;
        }
    }
    return all;
}

ProgramHeaders program_headers_of(const Image& image, Mode mode) {
    return mode == Mode::x64 ? read_program_headers<Elf64_Ehdr, Elf64_Phdr>(image.segments.front())
                             : read_program_headers<Elf32_Ehdr, Elf32_Phdr>(image.segments.front());
}

bool has_c_library(const Image& image, const ProgramHeaders& headers) {
    return headers.has_thread_storage ||
           std::ranges::count(image.symbols, "__libc_start_main", &Image::Symbol::name) != 0;
}

class StackWriter {
public:
    StackWriter(const GuestMemory& memory, Range stack, unsigned slot)
        : memory_{memory}, stack_{stack}, slot_{slot}, top_{stack.end()} {}

    Address push(Bytes bytes) {
        bytes.resize((bytes.size() + 15) / 16 * 16);
        if (bytes.size() > top_ - stack_.start) {
            throw SettingError{
                fmt::format("the program's arguments do not fit a stack.size of {}", stack_.size),
                {"stack.size"}};
        }
        memory_.write(top_ -= bytes.size(), bytes);
        return top_;
    }
    Address push_text(const std::string& text) {
        return push({text.c_str(), text.c_str() + text.size() + 1});
    }
    Address push_words(const std::vector<Word>& words) {
        Bytes bytes;
        for (const Word word : words) {
            std::ranges::copy(packed({{slot_, word}}), std::back_inserter(bytes));
        }
        return push(bytes);
    }

private:
    const GuestMemory& memory_;
    Range stack_;
    unsigned slot_;
    Address top_;
};

} // namespace

Range extent_of(const Image& image, Mode mode) {
    const ProgramHeaders headers = program_headers_of(image, mode);
    Address start = never;
    Address end = has_c_library(image, headers) ? headers.end_of_data : 0;
    for (const Image::Segment& segment : image.segments) {
        start = std::min(start, segment.address);
        end = std::max(end, segment.address + segment.bytes.size());
    }
    for (const Image::Symbol& symbol : image.symbols) {
        end = symbol.name == "_end" ? std::max(end, symbol.value) : end;
    }
    return {start, end - start};
}

Address push_first_frame(Process& process, Mode mode, Range stack, const Image& image,
                         const std::vector<std::string>& arguments) {
    StackWriter writer{process.memory, stack, bytes_of(mode)};
    const ProgramHeaders headers = program_headers_of(image, mode);
    // Where the stack starts decides which lines of a cache it takes. For a program that needs no
    // more, that must depend neither on its name nor on what we tell others.
    if (arguments.size() == 1 && !has_c_library(image, headers)) {
        return writer.push_words({1, writer.push_text("program"), 0, 0, AT_NULL, 0, 0, 0});
    }
    std::vector<Word> words = {arguments.size()};
    for (const std::string& argument : arguments) {
        words.push_back(writer.push_text(argument));
    }
    const Address name = words[1];
    // clang-format off
    words.insert(words.end(), {0, 0,
        AT_PHDR, headers.address, AT_PHENT, headers.size, AT_PHNUM, headers.count,
        AT_PAGESZ, page_bytes,    AT_CLKTCK, 100,         AT_ENTRY, image.entry.value_or(0),
        AT_UID, user_id,          AT_EUID, user_id,       AT_GID, user_id,   AT_EGID, user_id,
        AT_SECURE, 0,             AT_EXECFN, name,        AT_RANDOM, writer.push(process.random_bytes(16)),
        AT_NULL, 0});
    // clang-format on
    return writer.push_words(words);
}

} // namespace callsim::x86::kernel
