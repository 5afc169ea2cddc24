#include "callsim/toolchain/pascal/s360/pages.hpp"

#include <fmt/format.h>

namespace callsim::pascal::s360 {

void Pages::begin(const Procedure& procedure) {
    pages_.clear();
    jumps_.clear();
    is_unwind_target_ = procedure.is_unwind_target;
    open(Assembly::name_of(procedure));
}

void Pages::open(std::string name) {
    page_ = std::move(name);
    bytes_ = 0;
    out_.label(page_);
    out_.instruction("USING", page_ + ",12");
}

void Pages::emit(std::string_view mnemonic, std::string_view operands, std::string_view remark) {
    out_.instruction(mnemonic, operands, remark);
    bytes_ += (mnemonic == "MVC" ? 6 : 4) + (operands.find('=') != std::string_view::npos ? 4 : 0);
}

void Pages::make_room() {
    constexpr std::int64_t longest_operation = 400;
    if (bytes_ > base_reach - longest_operation) {
        std::string next = Assembly::name_of(next_name_++);
        emit("L", fmt::format("12,=A({})", next), "the code goes on in the next page");
        emit("BR", "12");
        out_.instruction("LTORG");
        open(std::move(next));
    }
}

std::string Pages::base_of(Label label) const {
    return Assembly::name_of(labels_ + label);
}

void Pages::define(Label label) {
    make_room();
    pages_[label] = page_;
    out_.label(Assembly::name_of(label));
}

void Pages::jump(std::string_view branch, std::string_view otherwise, Label label) {
    const std::size_t first = out_.instruction(branch, Assembly::name_of(label));
    if (!otherwise.empty()) {
        emit(otherwise, "*+12");
    }
    jump_far(label);
    jumps_.push_back({first, out_.size(), label, page_});
}

void Pages::jump_far(Label label) {
    emit("L", fmt::format("12,=A({})", base_of(label)));
    emit("B", fmt::format("{}-{}(,12)", Assembly::name_of(label), base_of(label)));
}

void Pages::end() {
    std::set<Label> far;
    for (const Jump& each : jumps_) {
        const bool is_near = pages_.at(each.label) == each.page;
        out_.choose(is_near, each.first, each.end);
        if (!is_near) {
            far.insert(each.label);
        }
    }
    out_.instruction("LTORG");
    for (const auto& [label, page] : pages_) {
        if (is_unwind_target_ || far.contains(label)) {
            out_.line(fmt::format("{:7} EQU     {}", base_of(label), page));
        }
    }
}

} // namespace callsim::pascal::s360
