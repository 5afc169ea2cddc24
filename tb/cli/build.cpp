#include "callsim/cli/commands.hpp"
#include "callsim/run/statistics.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

namespace callsim::cli {

int build(const BuildOptions& options) {
    const Program program = prepare_program(options.program);
    OutputFiles outputs{program.inputs};
    const OwnImageFormat* own = program.machine->own_format(extension_of(options.image));
    const auto encode = own != nullptr ? own->encode : encode_image;
    outputs.open(options.image).write(encode(program.image, options.image));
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
