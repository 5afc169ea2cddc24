#include "random_programs.hpp"

#include <fmt/format.h>

#include <array>
#include <random>
#include <vector>

namespace callsim::pdp11 {
namespace {

constexpr unsigned statements = 250;
constexpr unsigned data_bytes = 0400;
constexpr unsigned pointer_count = 16;

class Generator {
public:
    explicit Generator(unsigned seed) : random_{seed} {}

    std::string program() {
        text_ = ".=4\n.REPT 7\n.WORD LOGIT,340\n.ENDR\n"
                ".=100\n.WORD 102,RTI\n" // an 11/03 ticks whenever MTPS lets it
                ".=1000\nMOV #100000,SP\n";
        for (unsigned number = 0; number < statements; ++number) {
            statement();
            emit("MFPS @#LOG+{:o}", number);
        }
        emit("HALT");
        emit("LOGIT: ADD (SP),SUM\nADD 2(SP),SUM+2\nRTT");
        emit("PLAIN: ADD (SP),SUM\nRTS PC\nMARKA: ADD 2(SP),SUM\nJMP (SP)\nMARKB: ADD "
             "(R5),SUM\nRTS R5");
        emit("TABLE:");
        for (unsigned i = 0; i < pointer_count; ++i) {
            emit(".WORD {}", datum());
        }
        emit(".={:o}\nSUM: .BLKW 10\nDATA:", random_data_start);
        for (unsigned i = 0; i < data_bytes / 2; ++i) {
            emit(".WORD {:o}", value());
        }
        emit(".BLKW 10\nLOG: .BLKB {:o}\n.END 1000", statements);
        return text_;
    }

private:
    template <typename... Arguments>
    void emit(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
    }

    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
    std::string one_of(const std::vector<std::string>& choices) {
        return choices[below(choices.size())];
    }

    unsigned value() {
        constexpr std::array edges = {0U,    1U,      0177U,    0200U,   0377U,
                                      0400U, 077777U, 0100000U, 0177777U};
        return below(2) == 0 ? edges[below(edges.size())] : below(0200000);
    }
    std::string datum() { return fmt::format("DATA+{:o}", below(data_bytes)); }
    std::string pointer() { return fmt::format("TABLE+{:o}", 2 * (2 + below(pointer_count - 4))); }

    /// Emits what its register needs first. Only data is ever written, so pointers stay good.
    std::string operand(unsigned number, bool is_source) {
        std::string reg = fmt::format("R{}", number);
        const auto pointing_at = [&](const std::string& place, const std::string& form) {
            emit("MOV #{},{}", place, reg);
            return fmt::format(fmt::runtime(form), reg);
        };
        switch (below(is_source ? 10 : 8)) {
        case 0:
        case 1:
            return reg;
        case 2:
            emit("MOV #{:o},{}", value(), reg);
            return reg;
        case 3:
        case 4: {
            const std::string form = one_of({"({})", "({})+", "-({})", "6({})", "-3({})"});
            return pointing_at(datum(), form);
        }
        case 5: {
            const std::string form = one_of({"@({})+", "@-({})", "@2({})"});
            return pointing_at(pointer(), form);
        }
        case 6:
            return one_of({datum(), "@#" + datum(), "@" + pointer()});
        case 7:
            return one_of({"-(SP)", "(SP)+", "(SP)", "2(SP)"});
        case 8:
            return fmt::format("#{:o}", value());
        default:
            return one_of({"SP", "(PC)", "PC"});
        }
    }

    void set_flags() { emit(".WORD {:o}", 0240 + below(040)); }

    void two_operands() {
        const std::string name = one_of({"MOV", "MOVB", "CMP", "CMPB", "BIT", "BITB", "BIC", "BICB",
                                         "BIS", "BISB", "ADD", "SUB"});
        std::string source = operand(below(3), true);
        const std::string destination = operand(3 + below(3), false);
        if (name == "MOVB" && source == "PC") {
            source = "SP";
        }
        set_flags();
        emit("{} {},{}", name, source, destination);
    }

    void one_operand() {
        const std::string name = one_of(
            {"CLR", "COM", "INC", "DEC", "NEG", "ADC", "SBC", "TST", "ROR", "ROL", "ASR", "ASL"});
        const std::string form =
            one_of({name, name, name + "B", name + "B", "SWAB", "SXT", "MFPS", "MTPS", "XOR R1,"});
        const std::string destination = operand(below(6), false);
        set_flags();
        emit("{} {}", form, destination);
    }

    void control() {
        const unsigned count = below(5);
        switch (below(6)) {
        case 0:
            return emit("MOV #{:o},R2\nADD R2,R3\nSOB R2,.-2", count + 1);
        case 1:
            return emit("{}", one_of({"EMT 1", "TRAP 377", "IOT", "BPT", ".WORD 7", ".WORD 100",
                                      ".WORD 4501", ".WORD 70001", "TST @#177776"}));
        case 2:
            return emit("{}",
                        one_of({"JSR PC,PLAIN", "JSR PC,@#PLAIN", "MOV #PLAIN,R1\nJSR PC,(R1)+",
                                "MOV #PLAIN+2,R1\nJSR PC,-(R1)", "MOV #.+10,R0\nJMP (R0)+\nHALT",
                                "MOV #.+10,-(SP)\nJMP @(SP)+\nHALT", "ADD #2,PC\nHALT"}));
        case 3:
            return emit(
                "MOV R5,-(SP)\n.REPT {0}\nMOV R1,-(SP)\n.ENDR\nMOV #MARK+{0},R5\nJSR R5,MARKA",
                count);
        case 4:
            return emit("MOV R5,-(SP)\n.REPT {0}\nMOV R1,-(SP)\n.ENDR\nMOV #MARK+{0},-(SP)\nMOV "
                        "SP,R5\nJSR PC,MARKB",
                        count);
        default:
            return emit(
                "MOV #360,-(SP)\nMOV #.+6,-(SP)\nRTT\nTRAP 0\nMOV #340,-(SP)\nMOV #.+6,-(SP)\nRTT");
        }
    }

    void statement() {
        const unsigned kind = below(10);
        if (kind < 4) {
            two_operands();
        } else if (kind < 7) {
            one_operand();
        } else if (kind < 9) {
            set_flags();
            set_flags();
            emit("{} .+6\nINC SUM+4", one_of({"BR", "BNE", "BEQ", "BGE", "BLT", "BGT", "BLE", "BPL",
                                              "BMI", "BHI", "BLOS", "BVC", "BVS", "BCC", "BCS"}));
        } else {
            control();
        }
    }

    std::mt19937 random_;
    std::string text_;
};

} // namespace

std::string random_program(unsigned seed) {
    return Generator{seed}.program();
}

} // namespace callsim::pdp11
