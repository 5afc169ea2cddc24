#include "callsim/boards/x86/board.hpp"

#include "callsim/toolchain/image/image.hpp"

#include <fmt/format.h>

namespace callsim::x86 {
namespace {

constexpr Address page_bytes = 4096;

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

/// The linker's `_end` lies past the data that starts as zero, which an image does not hold.
Range extent_of(const Image& image) {
    Address start = never;
    Address end = 0;
    for (const Image::Segment& segment : image.segments) {
        start = std::min(start, segment.address);
        end = std::max(end, segment.address + segment.bytes.size());
    }
    for (const Image::Symbol& symbol : image.symbols) {
        end = symbol.name == "_end" ? std::max(end, symbol.value) : end;
    }
    return {start, end - start};
}

} // namespace

Settings FlatBoard::settings() {
    Settings settings = board_settings(flat_shape);
    settings.declare(stack_size);
    return settings;
}

Range FlatBoard::stack_area(const Settings& settings) {
    return stack_of(settings);
}

FlatBoard::FlatBoard(const sc_core::sc_module_name& name, Mode mode, const Settings& settings,
                     Terminal& terminal)
    : Board{name, flat_shape, settings}, mode_{mode}, stack_top_{stack_of(settings).end()},
      system_{*this, terminal}, cpu_{"cpu", clock(), mode, system_} {
    cpu_.protection().stack = stack_of(settings);
    cpu_.bus().data.socket.bind(add_initiator("cpu"));
    cpu_.bus().code().socket.bind(add_initiator("prefetch"));
    complete();
}

void FlatBoard::prepare_for(const Image& image) {
    const Range program = extent_of(image);
    // A page lies between the heap and the stack, for the red zone of a full stack.
    const Address heap_end =
        cpu_.protection().stack.start - std::min(page_bytes, cpu_.protection().stack.start);
    if (program.end() > heap_end) {
        throw SettingError{fmt::format("the program and its data reach 0x{:X}, and the stack needs "
                                       "all above 0x{:X}; raise memory.size, or lower stack.size",
                                       program.end(), heap_end)};
    }
    const Address heap_start =
        std::min((program.end() + page_bytes - 1) / page_bytes * page_bytes, heap_end);
    system_.place_heap({heap_start, heap_end - heap_start});
    cpu_.protection().lowest_address = program.start < page_bytes ? 0 : page_bytes;
    push_arguments();
}

/// One argument, the program's name; then the ends of the arguments, the environment and the
/// auxiliary vector.
void FlatBoard::push_arguments() {
    constexpr std::array<unsigned char, 16> program_name = {"program"};
    const unsigned slot = bytes_of(mode_);
    const Address name_address = cpu_.protection().stack.end() - program_name.size();
    const Address top = name_address - Address{8} * slot;
    poke(name_address, program_name);
    std::array<unsigned char, 2 * sizeof(Word)> first_slots = {1};
    std::memcpy(&first_slots[slot], &name_address, slot);
    poke(top, first_slots);
    cpu_.write_register(sp, top);
}

} // namespace callsim::x86
