#pragma once

#include "callsim/toolchain/pascal/assembly.hpp"

#include <array>
#include <unordered_map>

namespace callsim::pascal::samson {

/// A number for each register stack.
struct PerBank {
    std::array<int, 3> counts{};

    int& operator[](Bank bank) { return counts.at(static_cast<std::size_t>(bank)); }
};

/// The letter of a signature, and what an integer's mnemonic is given for this stack.
constexpr char letter_of(Bank bank) {
    return std::array{'z', 'r', 'a'}.at(static_cast<std::size_t>(bank));
}
inline std::string prefixed(Bank bank, std::string_view mnemonic) {
    return std::string{bank == Bank::integer ? ""
                       : bank == Bank::real  ? "R"
                                             : "A"}
        .append(mnemonic);
}

/// Arguments that do not fit in registers lie from here in the caller's frame, 8 bytes each.
inline constexpr std::int64_t excess_arguments = 24;
inline constexpr std::int64_t largest_offset = 0xFFFF;

/// A procedure's window holds, from the bottom: arguments, variables and the addresses of arrays,
/// all at fixed depths; and then the tree that is being computed.
class Generator {
public:
    Generator(Program& program, const Target& target, Assembly& out, PerBank registers,
              bool saves_all)
        : program_{program}, target_{target}, out_{out}, registers_{registers}, saves_all_{
                                                                                    saves_all} {}

    void generate_program();

private:
    /// How a load or a store reaches its cell: G, L or I, and the operand.
    struct Location {
        char mode;
        std::string operand;
    };
    struct ArrayHome {
        int depth;
        std::int64_t offset; ///< that the register's address includes
    };
    struct Frame {
        std::vector<const Variable*> cells{};
        std::int64_t excess_bytes = 0;
        std::int64_t end = 20;
    };

    // program.cpp
    void generate_procedure(Procedure& procedure);
    void generate_body();
    void generate_statement(const Statement& statement);
    void generate_branch(const Statement& statement);
    void fail(Failure failure);
    void write_starters();
    void write_data();
    /// `effect` is what it pops and pushes, as in "zz>z".
    void emit(std::string_view mnemonic, std::string_view effect, std::string_view operands = {},
              std::string_view remark = {});

    // window.cpp
    void lay_out(Procedure& procedure);
    static void add_cell(Frame& frame, Variable& variable);
    void enter(Procedure& procedure, PerBank spare);
    void receive_arguments(const std::vector<Variable*>& in_registers);
    void keep_in_register(const Variable& variable);
    void keep_array_addresses(int spare);
    void declare_frame();
    [[nodiscard]] static bool is_allocated(const Variable& variable);
    [[nodiscard]] std::size_t register_arguments() const { return target_.registers - 1; }

    // expressions.cpp
    void evaluate(const Expr& expr);
    void constant(std::int64_t value);
    void operate(const Expr& expr);
    void operate_on_integers(const Expr& expr);
    void check(const Expr& expr);
    void load(const Place& place, Bank bank);
    void store(const Place& place, Bank bank);
    Location locate(const Place& place);
    std::int64_t push_base(const Place& place);
    std::int64_t push_address(const Place& place);
    void advance(std::int64_t bytes);
    void push_frame(const Procedure& procedure);
    /// The number of a variable's register, from the top.
    [[nodiscard]] std::string number_of(const Variable& variable);

    // calls.cpp
    void call(const Call& call);
    void primitive(const Call& call);

    Program& program_;
    const Target& target_;
    Assembly& out_;
    PerBank registers_;
    bool saves_all_;
    std::unordered_map<const Procedure*, Frame> frames_;

    const Procedure* running_ = nullptr;
    std::unordered_map<const Variable*, int> homes_; ///< depths, from the window's bottom
    std::unordered_map<const Variable*, ArrayHome> array_homes_;
    PerBank depth_;
    PerBank deepest_;
};

/// As in "zza -> r".
std::string signature_of(const std::string& arguments, const std::string& result);
std::string label_of(const Procedure& procedure);

} // namespace callsim::pascal::samson
