#include "callsim/run/program.hpp"

#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/loaders/loaders.hpp"
#include "callsim/run/configuration.hpp"
#include "callsim/run/microcode_file.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace callsim {
namespace {

[[noreturn]] void refuse(const ProgramRequest& request, const std::string& message) {
    throw InputError{fmt::format("{}: error: {}", request.path.string(), message)};
}

/// Picks among the machines that a file is for, which is any if it names none.
const Machine& choose_machine(const ProgramRequest& request, const Configuration& configuration,
                              const std::vector<std::string_view>& suited) {
    if (request.machine.empty() && suited.size() == 1) {
        return find_machine(suited.front());
    }
    const std::string name = request.machine.empty() ? configuration.machine() : request.machine;
    if (name.empty()) {
        refuse(request, "the file does not tell its machine; name one with --machine");
    }
    const Machine& machine = find_machine(name);
    if (!suited.empty() && std::ranges::count(suited, machine.name) == 0) {
        refuse(request,
               fmt::format("this is a program for {}, not {}", suited.front(), machine.name));
    }
    return machine;
}

void configure(Program& program, const ProgramRequest& request,
               const std::vector<std::string_view>& suited) {
    const Configuration configuration{request};
    program.machine = &choose_machine(request, configuration, suited);
    program.settings = configuration.settings_for(*program.machine);
    program.inputs.insert(program.inputs.end(), configuration.inputs().begin(),
                          configuration.inputs().end());
    std::ranges::copy(cosim::rtl_inputs(cosim::rtl_choice_from(program.settings)),
                      std::back_inserter(program.inputs));
}

Image image_for(const ProgramRequest& request) {
    for (const Machine& machine : machines()) {
        if (const OwnImageFormat* format = machine.own_format(extension_of(request.path))) {
            if (request.load_at) {
                refuse(request,
                       "this format carries its own addresses; --load-at is for a raw .bin");
            }
            Image image = format->load(request.path);
            image.machine = machine.name;
            return image;
        }
    }
    return load_image(request.path, request.load_at);
}

} // namespace

std::vector<std::string_view> translators_of(const std::filesystem::path& path) {
    std::vector<std::string_view> names;
    for (const Machine& machine : machines()) {
        if (std::ranges::count(machine.source_extensions, extension_of(path)) != 0) {
            names.push_back(machine.name);
        }
    }
    return names;
}

Address Program::entry() const {
    return image.entry.value_or(machine->default_entry);
}

Program configure_program(const ProgramRequest& request) {
    Program program{
        .name = request.path.string(), .inputs = {request.path}, .invocation = request.invocation};
    std::vector<std::string_view> suited = translators_of(request.path);
    const bool is_source = !suited.empty();
    if (is_source && request.load_at) {
        refuse(request, "--load-at is for raw images; source sets its own origin");
    }
    if (!is_source) {
        program.image = image_for(request);
        if (!program.image.machine.empty()) {
            suited.emplace_back(program.image.machine);
        }
    }
    configure(program, request, suited);
    program.image.machine = program.machine->name;
    if (!request.microcode.empty()) {
        require_editable_microcode(*program.machine);
        program.inputs.push_back(request.microcode);
        program.microcode = std::make_shared<const microcode::Source>(parse_microcode(
            request.microcode, read_file(request.microcode), program.machine->name));
    }
    return program;
}

void build_program(Program& program, const FileReader& read) {
    if (translators_of(program.name).empty()) {
        return;
    }
    try {
        Translation translation =
            program.machine->translate(program.name, program.settings, [&](const auto& path) {
                program.inputs.push_back(path);
                return read(path);
            });
        program.image = std::move(translation.image);
        program.listing = std::move(translation.listing);
        program.warnings = std::move(translation.warnings);
    } catch (const SettingError& error) {
        throw_at_origin(error, program.settings);
    }
}

Program prepare_program(const ProgramRequest& request, const FileReader& read) {
    Program program = configure_program(request);
    build_program(program, read);
    if (request.start) {
        program.image.entry = request.start;
    }
    return program;
}

} // namespace callsim
