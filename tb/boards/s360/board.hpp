#pragma once

#include "callsim/boards/board.hpp"
#include "callsim/cpu/s360/cpu.hpp"
#include "callsim/devices/character_port.hpp"

namespace callsim::s360 {

inline constexpr NumberSetting load_origin{
    "loader.origin",
    0x2000,
    0,
    address_mask,
    "",
    "where source that starts at 0 is relocated to; 0 suits a stand-alone program"};

/// The processor with its core storage, and the console of the built-in supervisor.
class S360Board : public Board {
public:
    Cpu cpu;

    static Settings settings();
    static SystemArea system_area(const Settings& settings);

    S360Board(const sc_core::sc_module_name& name, const Settings& settings, Terminal& terminal);

    [[nodiscard]] Processor& processor() override { return cpu; }
    /// The machine has no stack; compiled Pascal keeps the top of its own in this register.
    [[nodiscard]] std::uint64_t stack_extent() override { return cpu.read_register(10); }
    void prepare_for(const Image& image) override;

private:
    /// A job's data cards, if it has any, take the place of the keyboard.
    class CardReader : public Terminal {
    public:
        std::string cards;

        explicit CardReader(Terminal& host) : host_{host} {}

        Key read() override;
        void write(unsigned char code) override { host_.write(code); }

    private:
        Terminal& host_;
        std::size_t next_ = 0;
    };

    CardReader reader_;
    CharacterPort console_;
};

} // namespace callsim::s360
