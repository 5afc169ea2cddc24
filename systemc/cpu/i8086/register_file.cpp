#include "callsim/cpu/i8086/register_file.hpp"

namespace callsim::i8086 {

RegisterFile::RegisterFile(const sc_core::sc_module_name& name) : sc_module{name} {
    constexpr std::array<Word, micro::none - micro::zero> constants = {0, 1, 2, 3, 4, 8, 16};
    std::ranges::copy(constants, &words_[micro::zero]);
    words_[micro::flags] = flag::always_set;
    for (unsigned index = 0; index < micro::zero; ++index) {
        probes_.emplace_back(names[index].data(), 16,
                             index < micro::programmer_registers ? "A register"
                                                                 : "A latch of the micro-program");
    }
}

void RegisterFile::show(Cycles now) {
    if (stack_top_probe_.is_awake()) {
        for (unsigned index = 0; Probe & probe : probes_) {
            probe.set(now, words_[index++]);
        }
        stack_top_probe_.set(now, physical(words_[micro::ss], words_[micro::sp]));
    }
}

} // namespace callsim::i8086
