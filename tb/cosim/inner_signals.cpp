#include "callsim/cosim/inner_signals.hpp"

#include "callsim/cosim/harness/interface.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace callsim::cosim {
namespace {

/// An object of VPI, with the functions that it belongs to.
struct Handle {
    const Vpi* vpi;
    std::shared_ptr<std::remove_pointer_t<vpiHandle>> object;

    Handle(const Vpi* functions, vpiHandle handle) : vpi{functions} {
        if (handle != nullptr) {
            object.reset(handle, vpi->release_handle);
        }
    }

    explicit operator bool() const { return object != nullptr; }
    [[nodiscard]] vpiHandle get() const { return object.get(); }
    [[nodiscard]] int number(PLI_INT32 property) const { return vpi->get(property, get()); }
    [[nodiscard]] std::string text(PLI_INT32 property) const {
        return vpi->get_str(property, get());
    }
};

std::vector<Handle> children(PLI_INT32 kind, const Handle& scope) {
    std::vector<Handle> found;
    if (vpiHandle iterator = scope.vpi->iterate(kind, scope.get())) {
        while (vpiHandle child = scope.vpi->scan(iterator)) {
            found.emplace_back(scope.vpi, child);
        }
    }
    return found;
}

int bound_of(PLI_INT32 side, const Handle& array) {
    s_vpi_value bound{vpiIntVal, {}};
    array.vpi->get_value(Handle{array.vpi, array.vpi->handle(side, array.get())}.get(), &bound);
    return bound.value.integer;
}

bool is_array(const Handle& variable) {
    const PLI_INT32 type = variable.number(vpiType);
    return type == vpiMemory || type == vpiRegArray;
}

/// A variable's words, from the lowest index on.
void add_words(const Handle& variable, std::vector<Handle>& words) {
    if (!is_array(variable)) {
        return words.push_back(variable);
    }
    const int left = bound_of(vpiLeftRange, variable);
    const int right = bound_of(vpiRightRange, variable);
    for (int index = std::min(left, right); index <= std::max(left, right); ++index) {
        if (const Handle part{variable.vpi, variable.vpi->handle_by_index(variable.get(), index)}) {
            add_words(part, words);
        }
    }
}

std::uint64_t value_of(const Handle& word, unsigned width) {
    s_vpi_value value{vpiVectorVal, {}};
    word.vpi->get_value(word.get(), &value);
    if (value.value.vector == nullptr) {
        return 0; // a real or a string
    }
    const auto half = [&](int number) -> std::uint64_t {
        return static_cast<std::uint32_t>(value.value.vector[number].aval);
    };
    return width > 32 ? half(1) << 32 | half(0) : half(0);
}

void add_scopes(const Handle& scope, std::map<std::string, Handle>& scopes) {
    if (scopes.emplace(scope.text(vpiFullName), scope).second) {
        // Older Verilators list only modules.
        for (const PLI_INT32 kind : {vpiModule, vpiInternalScope}) {
            for (const Handle& inner : children(kind, scope)) {
                add_scopes(inner, scopes);
            }
        }
    }
}

template <typename Word>
auto reader_at(const std::byte* place) {
    return [word = reinterpret_cast<const Word*>(place)] { return *word; };
}

std::function<std::uint64_t()> reader_of(const Handle& word, unsigned width,
                                         std::span<const std::byte> bytes) {
    switch (bytes.size()) {
    case 1:
        return reader_at<std::uint8_t>(bytes.data());
    case 2:
        return reader_at<std::uint16_t>(bytes.data());
    case 4:
        return reader_at<std::uint32_t>(bytes.data());
    case 8:
        return reader_at<std::uint64_t>(bytes.data());
    default:
        return [word, width] { return value_of(word, width); };
    }
}

void add_signals(std::string path, const Handle& variable, const Members& members,
                 std::vector<InnerSignal>& signals) {
    const auto member = members.find(path);
    const auto bytes = member != members.end() ? member->second : Members::mapped_type{};
    std::ranges::replace_if(
        path, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    std::vector<Handle> words;
    add_words(variable, words);
    for (std::size_t index = 0; index < words.size(); ++index) {
        const auto width = static_cast<unsigned>(words[index].number(vpiSize));
        const std::size_t size = bytes.size() / words.size();
        // Older Verilators describe an array of single bits as one word.
        if (width >= 1 && width <= 64 && (size == 0 || size == std::bit_ceil((width + 7) / 8))) {
            signals.push_back({is_array(variable) ? fmt::format("{}_{}", path, index) : path, width,
                               reader_of(words[index], width, bytes.subspan(index * size, size))});
        }
    }
}

} // namespace

std::vector<InnerSignal> inner_signals(const std::string& module, const Members& members) {
    static constexpr Vpi ours;
    return inner_signals(module, members, ours);
}

std::vector<InnerSignal> inner_signals(const std::string& module, const Members& members,
                                       const Vpi& vpi) {
    std::map<std::string, Handle> scopes;
    const auto add = [&](std::string path) {
        // A scope with no public signal in or below it has no handle.
        if (const Handle scope{&vpi, vpi.handle_by_name(path.data(), nullptr)}) {
            add_scopes(scope, scopes);
        }
    };
    add(module);
    // Older Verilators find a generate block only by its name.
    for (const auto& [path, bytes] : members) {
        if (const std::size_t dot = path.rfind('.'); dot != std::string::npos) {
            add(module + "." + path.substr(0, dot));
        }
    }
    std::vector<InnerSignal> signals;
    for (const auto& [path, scope] : scopes) {
        const std::string prefix = (path + ".").substr(module.size() + 1);
        for (const Handle& variable : children(vpiReg, scope)) {
            add_signals(prefix + variable.text(vpiName), variable, members, signals);
        }
    }
    return signals;
}

} // namespace callsim::cosim
