#include "callsim/cli/commands.hpp"
#include "callsim/loaders/elf_code.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::cli {
namespace {

/// What gcc has linked is written as it is, since our own ELF files have no room for its types,
/// variables and unwind tables.
std::string bytes_of_image(const Program& program, const std::filesystem::path& output) {
    const Image& image = program.image;
    if (const OwnImageFormat* own = program.machine->own_format(extension_of(output))) {
        return own->encode(image, output);
    }
    const bool is_from_gcc =
        image.elf_file && !image.procedures.empty() &&
        (translators_of(program.name).empty() || extension_of(program.name) == ".c");
    return is_from_gcc && image_format_of(output) == ImageFormat::elf
               ? loaders::with_entry(*image.elf_file, program.entry())
               : encode_image(image, output);
}

} // namespace

int build(const BuildOptions& options) {
    const Program program = prepare_program(options.program);
    OutputFiles outputs{program.inputs};
    outputs.open(options.image).write(bytes_of_image(program, options.image));
    if (!options.listing.empty()) {
        if (program.listing.empty()) {
            throw InputError{program.name + ": error: only source has a listing"};
        }
        outputs.open(options.listing).write(program.listing);
    }
    outputs.commit();
    for (const std::string& warning : program.warnings) {
        fmt::print(stderr, "{}\n", warning);
    }
    return succeeded;
}

} // namespace callsim::cli
