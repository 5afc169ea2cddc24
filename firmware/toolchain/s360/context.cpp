#include "callsim/toolchain/s360/context.hpp"

#include "callsim/cpu/s360/isa/instructions.hpp"
#include "callsim/toolchain/support/text.hpp"

#include <fmt/format.h>

namespace callsim::s360::bal {
namespace {

using assembler::SymbolKind;

constexpr std::size_t longest_symbol = 63;
/// ORG lets a program fill storage again and again.
constexpr std::uint64_t most_emitted = std::uint64_t{2} * (address_mask + 1);

std::string length_key(const std::string& name) {
    return name + " length";
}

bool is_register_name(std::string_view name) {
    return name.size() >= 2 && name.size() <= 3 && name[0] == 'R' &&
           std::ranges::all_of(name.substr(1), assembler::is_digit);
}

/// Literals whose lengths are multiples of 8 come first, then of 4, then of 2.
std::size_t pool_boundary(const Bytes& bytes) {
    return std::size_t{1} << std::countr_zero(bytes.size() | 8);
}

} // namespace

Value Context::location() const {
    return dummy_ ? Value{.number = extents_.at(*dummy_).dummy_location, .section = dummy_}
                  : pass.sections.location();
}

void Context::begin_section(const std::string& name, assembler::SectionId id) {
    section_name = name;
    if (const auto [extent, is_new] = extents_.try_emplace(id); is_new) {
        extent->second.start = extent->second.highest = location().number;
        define(name, location(), 1, 'J');
    }
}

void Context::enter_control_section(const std::string& name, std::optional<std::uint64_t> start) {
    dummy_.reset();
    pass.sections.select(
        pass.sections.named(start && name.empty() ? " " : name, start.has_value()));
    if (start) {
        pass.sections.move_to({static_cast<std::int64_t>(*start)});
    }
    first_section_ = first_section_.value_or(pass.sections.current());
    begin_section(name, pass.sections.current());
}

void Context::enter_dummy_section(const std::string& name) {
    dummy_ = dummies_.try_emplace(name, first_dummy + dummies_.size()).first->second;
    begin_section(name, *dummy_);
}

void Context::note_highest() {
    const Value here = location();
    std::int64_t& highest = extents_[*here.section].highest;
    highest = std::max(highest, here.number);
}

bool Context::move_to(std::optional<Value> target) {
    reserve(0);
    Value to = location();
    Extent& extent = extents_[*to.section];
    to.number = target ? target->number : extent.highest;
    if ((target && target->section != to.section) || to.number < extent.start ||
        to.number > address_mask + 1) {
        return false;
    }
    if (dummy_) {
        extent.dummy_location = to.number;
    } else {
        pass.sections.move_to(to);
    }
    note_highest();
    return true;
}

void Context::align(unsigned boundary) {
    reserve((boundary - location().number % boundary) % boundary);
}

void Context::reserve(std::uint64_t bytes) {
    if (!dummy_) {
        if (!has_begun()) {
            enter_control_section("");
        }
        pass.reserve(bytes);
    } else if (location().number + bytes > address_mask + 1) {
        throw SyntaxError{1, "the dummy section is longer than the 16 MiB that addresses reach"};
    } else {
        extents_[*dummy_].dummy_location += static_cast<std::int64_t>(bytes);
    }
    note_highest();
}

void Context::emit(std::span<const std::uint8_t> bytes) {
    reserve(dummy_ ? bytes.size() : 0);
    if ((emitted_ += bytes.size()) > most_emitted) {
        throw assembler::FatalError{
            fmt::format("the program's constants pass the limit of {} MiB", most_emitted >> 20)};
    }
    if (!dummy_) {
        pass.emit(bytes);
        note_highest();
    }
}

void Context::define(const std::string& name, const Value& value, std::int64_t length, char type,
                     std::int64_t scale) {
    if (name.empty()) {
        return;
    }
    if (!starts_symbol(name[0]) || !std::ranges::all_of(name, continues_symbol) ||
        name.size() > longest_symbol) {
        pass.diagnostics.error(1, fmt::format("{} is not a name: that is a Latin letter, $, #, @ "
                                              "or _, and then up to {} of those or digits",
                                              quote(name), longest_symbol - 1));
        return;
    }
    const assembler::Symbol* earlier = pass.symbols.find(name);
    if (earlier != nullptr && !value.section && earlier->value == value) {
        return; // as when two files each name the registers
    }
    const bool is_place = value.section && *value.section < first_dummy;
    if (earlier == nullptr) {
        pass.define(length_key(name), {length}, SymbolKind::local_label, 1);
        pass.define(name + " type", {scale * 256 + type}, SymbolKind::local_label, 1);
    }
    pass.define(name, value,
                is_place || earlier != nullptr ? SymbolKind::label : SymbolKind::variable, 1);
}

Value Context::value_of(const std::string& name, std::size_t column) {
    const std::optional<Value> value = pass.look_up(name, column);
    if (!value) {
        pass.report_undefined(
            name, column,
            quote(name) + " is not defined" +
                (is_register_name(name) ? "; YREGS names the registers R0 to R15" : ""));
    }
    return value.value_or(assembler::unknown_value);
}

Value Context::length_of(const std::string& name, std::size_t column) {
    value_of(name, column);
    return pass.look_up(length_key(name), column).value_or(assembler::unknown_value);
}

char Context::type_of(const std::string& name) {
    return static_cast<char>(pass.look_up(name + " type", 1).value_or(Value{'U'}).number & 255);
}

std::int64_t Context::scale_of(const std::string& name) {
    return pass.look_up(name + " type", 1).value_or(Value{}).number >> 8;
}

Value Context::add_literal(std::string_view text, Bytes bytes) {
    // Equal texts can still differ, as =A(*) does; so each gets a number among its like.
    std::string key = fmt::format("{} {} ", text, pools_);
    if (text.find('*') != std::string_view::npos && !text.ends_with('\'')) {
        key += std::to_string(literals_.size());
    }
    const Value address = pass.look_up(key, 1).value_or(assembler::unknown_value);
    if (literal_keys_.insert(key).second) {
        pass.source.charge(bytes.size());
        const assembler::SourceLine& line = pass.source.line();
        literals_.push_back(
            {std::move(key), std::string{text}, std::move(bytes), line.call.value_or(line.place)});
    }
    return address;
}

void Context::place_literals() {
    if (dummy_ && !literals_.empty()) {
        throw SyntaxError{1, "literals cannot be placed in a dummy section"};
    }
    std::ranges::stable_sort(literals_, std::greater{},
                             [](const Literal& literal) { return pool_boundary(literal.bytes); });
    const assembler::Place place = pass.source.line().place;
    for (const Literal& literal : literals_) {
        pass.source.point_at(literal.place);
        pass.listing.add_line({literal.text, literal.place, std::nullopt, true});
        pass.define(literal.key, location(), SymbolKind::local_label, 1);
        emit(literal.bytes);
    }
    pass.source.point_at(place);
    literals_.clear();
    literal_keys_.clear();
    ++pools_;
}

void Context::finish() {
    settle_early_using(std::nullopt);
    dummy_.reset();
    if (!literals_.empty()) {
        pass.sections.select(first_section_.value_or(assembler::Sections::unnamed));
        move_to(std::nullopt);
        align(8);
        place_literals();
    }
    if (!pass.image.entry && first_section_) {
        pass.image.entry = extents_[*first_section_].start;
    }
}

void Context::settle_early_using(std::optional<unsigned> changed_register) {
    const std::optional<EarlyUsing> early = std::exchange(early_using, std::nullopt);
    if (early && early->number != changed_register) {
        const assembler::Place place = pass.source.line().place;
        pass.source.point_at(early->place);
        pass.diagnostics.warning(
            1, fmt::format("\"USING *,{0}\" comes before \"BALR {0},0\", so every address based on "
                           "register {0} is wrong by {1}; put the USING after the BALR",
                           early->number, early->error));
        pass.source.point_at(place);
    }
}

} // namespace callsim::s360::bal
