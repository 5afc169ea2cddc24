#include "callsim/observe/stack/stack_reader.hpp"

#include "callsim/observe/stack/frame_source.hpp"

#include <algorithm>
#include <bit>

namespace callsim::stack {
namespace {

std::unique_ptr<FrameSource> source_for(const Guest& guest) {
    return guest.machine.read_frames != nullptr ? guest.machine.read_frames(guest) : nullptr;
}

} // namespace

std::optional<std::uint64_t> Guest::peek(Address address, unsigned bytes) const {
    std::array<unsigned char, sizeof(std::uint64_t)> buffer{};
    const std::span word = std::span{buffer}.first(bytes);
    if (board.peek(address, word) != bytes) {
        return std::nullopt;
    }
    if (machine.word.is_big_endian) {
        std::ranges::reverse(word);
    }
    return std::bit_cast<std::uint64_t>(buffer);
}

std::uint64_t Guest::read_register(std::string_view name) const {
    return board.read_register(name);
}

std::vector<Image::Note> Guest::variables_at(Address pc) const {
    std::vector<Image::Note> variables;
    for (const Image::Note& note : image.notes) {
        if (pc - note.address < note.size && (note.kind == "slot" || note.kind == "argument")) {
            variables.push_back(note);
        }
    }
    return variables;
}

StackReader::StackReader(const Machine& machine, Board& board, const Image& image,
                         const CallStack& calls)
    : board_{board}, image_{image}, calls_{calls}, source_{source_for(
                                                       {machine, board, image, calls})} {}

StackReader::~StackReader() = default;

StackView StackReader::read(Address pc, std::size_t most_frames) const {
    StackView view;
    for (const CallStack::LiveFrame& live : calls_.frames(most_frames)) {
        view.frames.push_back(
            {calls_.procedure(live.procedure).name, calls_.depth() - view.frames.size(), pc,
             board_.processor().disassemble(pc), image_.source_of(pc).value_or("")});
        pc = live.site;
    }
    if (source_ && !view.frames.empty()) {
        source_->fill(view);
    }
    return view;
}

} // namespace callsim::stack
