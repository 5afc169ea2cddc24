#include "callsim/boards/x86/board.hpp"

#include "callsim/boards/pascal.hpp"
#include "callsim/boards/x86/linux/first_stack.hpp"
#include "callsim/toolchain/image/formats.hpp"
#include "callsim/toolchain/support/files.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

using kernel::page_bytes;

/// Declared for every board; here they are only looked up.
constexpr NumberSetting ram_base{"memory.base", 0, 0, 0, "", ""};
constexpr NumberSetting ram_size{"memory.size", 0, 0, 0, "", ""};

constexpr NumberSetting stack_size{"stack.size", 8 << 20,
                                   256,          Address{1} << 31,
                                   "bytes",      "at the top of RAM; going below it is a fault"};

Range stack_of(const Settings& settings) {
    const Address size = settings.get(stack_size);
    if (size + page_bytes > settings.get(ram_size)) {
        throw SettingError{fmt::format("a stack.size of {} leaves no room in a memory.size of {}",
                                       size, settings.get(ram_size)),
                           {"stack.size", "memory.size"}};
    }
    const Address top = (settings.get(ram_base) + settings.get(ram_size)) / line_bytes * line_bytes;
    return {top - size, size};
}

constexpr std::array flat_areas = {BoardShape::Area{"stack", stack_of}};
constexpr BoardShape flat_shape{.frequency = 33'000'000,
                                .address_space = Address{1} << 32,
                                .ram = Address{256} << 20,
                                .bus_width = line_bytes,
                                .areas = flat_areas};

} // namespace

Settings FlatBoard::settings() {
    Settings settings = board_settings(flat_shape);
    settings.declare({stack_size, kernel::write_limit});
    return settings;
}

Range FlatBoard::stack_area(const Settings& settings) {
    return stack_of(settings);
}

FlatBoard::FlatBoard(const sc_core::sc_module_name& name, Mode mode, const Settings& settings,
                     Terminal& terminal)
    : Board{name, flat_shape, settings}, mode_{mode}, ram_start_{settings.get(ram_base)},
      stack_top_{stack_of(settings).end()}, system_{*this, terminal}, cpu_{"cpu", clock(), mode,
                                                                           system_} {
    cpu_.protection().stack = stack_of(settings);
    system_.process_->stack_bytes = cpu_.protection().stack.size;
    system_.process_->most_written = settings.get(kernel::write_limit);
    cpu_.bus().data.socket.bind(add_initiator("cpu"));
    cpu_.bus().code().socket.bind(add_initiator("prefetch"));
    complete();
}

void FlatBoard::invoke(const std::filesystem::path& program, const Invocation& invocation) {
    // Source and the image that is built of it have one name, and so take the same cycles.
    const std::string extension = extension_of(program);
    const bool is_ours = extension == ".c" || extension == ".asm" || is_pascal(program) ||
                         is_image_extension(extension);
    arguments_ = invocation.arguments;
    arguments_.insert(arguments_.begin(), is_ours ? program.stem() : program.filename());
    if (!invocation.root.empty()) {
        system_.process_->root.choose(invocation.root, invocation.changes);
    }
}

void FlatBoard::prepare_for(const Image& image) {
    const Range program = kernel::extent_of(image, mode_);
    // A page lies between the heap and the stack, for the red zone of a full stack.
    const Address heap_end =
        cpu_.protection().stack.start - std::min(page_bytes, cpu_.protection().stack.start);
    if (program.end() > heap_end) {
        throw SettingError{fmt::format("the program and its data reach 0x{:X}, and the stack needs "
                                       "all above 0x{:X}; raise memory.size, or lower stack.size",
                                       program.end(), heap_end)};
    }
    const Address heap_start = std::min(kernel::whole_pages(program.end()), heap_end);
    system_.place_heap({heap_start, heap_end - heap_start});
    cpu_.protection().lowest_address = program.start < page_bytes ? 0 : page_bytes;
    constexpr Address lowest_mapping = 0x10000;
    const Address lowest = std::max(lowest_mapping, kernel::whole_pages(ram_start_));
    const Address below = program.start / page_bytes * page_bytes;
    system_.process_->free.add_arena({lowest, below - std::min(below, lowest)});
    for (const Image::Extent& code : image.procedures) {
        cpu_.add_procedure({code.address, code.size});
    }
    try {
        cpu_.write_register(sp,
                            kernel::push_first_frame(*system_.process_, mode_,
                                                     cpu_.protection().stack, image, arguments_));
    } catch (const kernel::Failure&) {
        throw SettingError{"the top of RAM, where the stack starts, cannot be written"};
    }
}

} // namespace callsim::x86
