#include "callsim/cpu/s360/linkage.hpp"

namespace callsim::s360 {
namespace {

/// Storage has no room to keep more, so any further links are never returned to.
constexpr std::size_t most_links = (address_mask + 1) / sizeof(Word);
/// How many callers a return may pass over.
constexpr std::size_t deepest_unwind = 32;
/// How far a call's parameters, or a table of exits, may reach past its link.
constexpr Word longest_inline_data = 256;

} // namespace

bool Linkage::note_link(unsigned link_register, Word link, Word target, Cycles now) {
    // By convention r1 points at parameters, and r13 at a save area.
    if ((link_register == 1 || link_register == 13) && target - link <= longest_inline_data) {
        return false;
    }
    const bool is_swap = !links_.empty() && links_.back() == target;
    if (is_swap || links_.size() == most_links) {
        links_.pop_back();
    }
    links_.push_back(link);
    cpu_.control.emit({is_swap ? ControlEvent::Kind::swap : ControlEvent::Kind::call, now, target,
                       links_.size()});
    return true;
}

bool Linkage::note_branch(Word through, Word target, Cycles now) {
    if (target - through > longest_inline_data) {
        return false;
    }
    const std::size_t depth = links_.size();
    for (std::size_t passed = 0; passed < std::min(depth, deepest_unwind); ++passed) {
        if (links_[depth - 1 - passed] == through) {
            links_.resize(depth - 1 - passed);
            cpu_.control.emit({passed == 0 ? ControlEvent::Kind::ret : ControlEvent::Kind::unwind,
                               now, target, links_.size()});
            return true;
        }
    }
    return false;
}

} // namespace callsim::s360
