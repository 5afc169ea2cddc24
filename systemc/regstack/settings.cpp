#include "callsim/regstack/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace callsim::regstack {
namespace {

struct Shape {
    const char* name;
    unsigned width;
    NumberSetting registers;
};

constexpr std::array shapes = {
    Shape{"int",
          32,
          {"regstack.int.registers", 16, 4, max_registers, "registers",
           "Depth of the integer stack"}},
    Shape{"real",
          64,
          {"regstack.real.registers", 8, 4, max_registers, "registers", "Depth of the real stack"}},
    Shape{"address",
          32,
          {"regstack.address.registers", 16, 4, max_registers, "registers",
           "Depth of the address stack"}},
};

constexpr NumberSetting block_setting{
    "regstack.block", 4, 1, max_registers, "words", "What the block policy moves at a time"};
constexpr NumberSetting low_setting{"regstack.low_watermark",
                                    50,
                                    0,
                                    100,
                                    "percent",
                                    "The background policy fills while less of a stack is claimed"};
constexpr NumberSetting high_setting{
    "regstack.high_watermark",
    75,
    0,
    100,
    "percent",
    "The background policy spills while more of a stack is claimed"};
constexpr FlagSetting skip_setting{"regstack.skip_unchanged", false,
                                   "Skip the store of a word that is unchanged since its fill"};
constexpr NumberSetting word_cycles_setting{
    "regstack.word_cycles",
    4,
    1,
    255,
    "cycles",
    "What a spilled or filled word takes on the bus, before wait states"};

ChoiceSetting policy_setting() {
    return {"regstack.policy", "lazy", policy_names(), "When words are spilled and filled"};
}

} // namespace

const ChoiceSetting design_setting{"regstack.design",
                                   "plain",
                                   {design_names.begin(), design_names.end()},
                                   "The unit with a file of flip-flops, or the one with block RAM"};
const ChoiceSetting impl_setting{"regstack.impl",
                                 "model",
                                 {"model", "rtl", "both"},
                                 "The SystemC model, the RTL, or both compared"};
const ChoiceSetting compare_setting{
    "regstack.compare",
    "cycles",
    {"cycles", "data"},
    "What both compares: every output in every cycle, or only the data, for RTL with other timing"};
const TextSetting rtl_setting{"regstack.rtl", "",
                              "Your own RTL in place of ours: its files, or their folder"};
const TextSetting rtl_flags_setting{"regstack.rtl_flags", "",
                                    "What Verilator is given besides, such as \"+define+FAST\""};

Design design_named(std::string_view name) {
    const auto* found = std::ranges::find(design_names, name);
    if (found == design_names.end()) {
        throw SettingError{fmt::format("a register stack's design is {}, not \"{}\"",
                                       fmt::join(design_names, " or "), name)};
    }
    return static_cast<Design>(found - design_names.begin());
}

void declare_unit_settings(Settings& settings) {
    settings.declare(design_setting);
    for (const Settings::Declaration& declaration : std::initializer_list<Settings::Declaration>{
             impl_setting, compare_setting, policy_setting(), block_setting, low_setting,
             high_setting, skip_setting, word_cycles_setting, rtl_setting, rtl_flags_setting}) {
        settings.declare(declaration);
    }
}

Config config_from(const Settings& settings, const std::string& name, unsigned registers,
                   unsigned width) {
    if (settings.get(low_setting) > settings.get(high_setting)) {
        throw SettingError{fmt::format("{} ({}) must not be above {} ({})", low_setting.name,
                                       settings.get(low_setting), high_setting.name,
                                       settings.get(high_setting))};
    }
    const auto share = [&](const NumberSetting& percent) {
        return static_cast<unsigned>(registers * settings.get(percent) / 100);
    };
    return {.name = name,
            .registers = registers,
            .width = width,
            .policy = settings.get(policy_setting()),
            .tuning = {static_cast<unsigned>(settings.get(block_setting)), share(low_setting),
                       share(high_setting)},
            .skip_unchanged = settings.get(skip_setting),
            .word_cycles = settings.get(word_cycles_setting),
            .design = design_named(settings.get(design_setting))};
}

void declare_settings(Settings& settings) {
    for (const Shape& shape : shapes) {
        settings.declare(shape.registers);
    }
    declare_unit_settings(settings);
}

Plan plan_from(const Settings& settings) {
    Plan plan;
    for (const Shape& shape : shapes) {
        const auto registers = static_cast<unsigned>(settings.get(shape.registers));
        plan.stacks.push_back(config_from(settings, shape.name, registers, shape.width));
    }
    return plan;
}

} // namespace callsim::regstack
