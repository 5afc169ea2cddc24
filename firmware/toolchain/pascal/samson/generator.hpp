#pragma once

#include "callsim/toolchain/pascal/assembly.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace callsim::pascal {
class Allocation;
} // namespace callsim::pascal

namespace callsim::pascal::samson {

/// A number for each register stack.
struct PerBank {
    std::array<int, 3> counts{};

    int& operator[](Bank bank) { return counts.at(static_cast<std::size_t>(bank)); }
    int operator[](Bank bank) const { return counts.at(static_cast<std::size_t>(bank)); }
};

inline constexpr std::array all_banks = {Bank::integer, Bank::real, Bank::address};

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

/// The effects of an instruction, for Generator::emit.
inline std::string pushes(Bank bank) {
    return {'>', letter_of(bank)};
}
inline std::string pops(Bank bank) {
    return {letter_of(bank), '>'};
}

/// Arguments that do not fit in registers lie from here in the caller's frame, 8 bytes each.
inline constexpr std::int64_t excess_arguments = 24;
inline constexpr std::int64_t largest_offset = 0xFFFF;

/// The allocator numbers the places of all three windows together, this many for each.
inline constexpr int places_a_bank = 21;

/// What a procedure's code asks of the registers.
struct Demand {
    struct Site {
        const Procedure* callee; ///< null for a procedure parameter
        PerBank under;           ///< the depth under the arguments
    };

    PerBank need{};
    std::vector<Site> calls{};
    std::vector<const Procedure*> passed{}; ///< as parameters
    /// The further address registers that it would take as a subroutine, if it can be one.
    std::optional<int> for_return_address{};
};

using Demands = std::unordered_map<const Procedure*, Demand>;
using Subroutines = std::unordered_set<const Procedure*>;

/// A procedure's window holds, from the bottom: arguments, variables and the addresses of arrays,
/// all at fixed depths; the counter and the limit of each open loop; and then the tree that is
/// being computed. A subroutine has its return address on top of its address arguments.
class Generator {
public:
    Generator(Program& program, const Target& target, Assembly& out, PerBank registers,
              bool saves_all)
        : program_{program}, target_{target}, out_{out}, registers_{registers}, saves_all_{
                                                                                    saves_all} {}

    /// The procedures among `subroutines` are called by BAL, and have their variables in static
    /// cells.
    void generate_program(Subroutines subroutines = {});
    [[nodiscard]] const Demands& demands() const { return demands_; }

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
    void generate_statements(std::size_t first, std::size_t end);
    void generate_statement(const Statement& statement);
    void generate_branch(const Statement& statement);
    void jump(Label label);
    void define(Label label);
    void fail(Failure failure);
    void write_starters();
    void write_data();
    /// `effect` is what it pops and pushes, as in "zz>z".
    void emit(std::string_view mnemonic, std::string_view effect, std::string_view operands = {},
              std::string_view remark = {});

    // window.cpp
    void lay_out(Procedure& procedure);
    void add_cell(Variable& variable);
    void enter(Procedure& procedure, PerBank spare);
    void open_window(const Allocation& allocation, PerBank spare);
    void receive_arguments(const Allocation& allocation, PerBank kept);
    void leave(const Expr* result);
    void drop_to(Bank bank, int depth);
    void sink_to(Bank bank, int depth);
    void get(Bank bank, int depth, std::string_view remark);
    void put(Bank bank, int depth, std::string_view remark);
    [[nodiscard]] int depth_of(Register place) const;
    /// From the window's bottom; none if the variable is in memory.
    [[nodiscard]] std::optional<int> home_of(const Variable* variable) const;
    void keep_array_addresses(int spare);
    void declare_frame();
    [[nodiscard]] static bool is_allocated(const Variable& variable);
    [[nodiscard]] std::size_t register_arguments() const {
        return std::min<std::size_t>(target_.registers - 1, places_a_bank);
    }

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

    // calls.cpp
    void call(const Call& call);
    void primitive(const Call& call);
    [[nodiscard]] bool is_subroutine() const { return subroutines_.contains(running_); }
    /// The procedure whose frame it runs in.
    [[nodiscard]] const Procedure& host_of(const Procedure& procedure) const;
    /// The static links from the running frame to that of a procedure around it.
    [[nodiscard]] unsigned links_to(const Procedure& host) const;

    Program& program_;
    const Target& target_;
    Assembly& out_;
    PerBank registers_;
    bool saves_all_;
    Subroutines subroutines_;
    std::unordered_map<const Procedure*, Frame> frames_;
    Demands demands_;

    const Procedure* running_ = nullptr;
    const Allocation* allocation_ = nullptr; ///< while the window is open
    std::size_t index_ = 0;                  ///< of the statement
    /// The depths of loops' counters, and of the arguments until the window is open.
    std::unordered_map<const Variable*, int> pinned_;
    int return_address_ = 0; ///< its depth, in a subroutine
    std::unordered_map<Label, int> loops_around_;
    int open_loops_ = 0;
    std::unordered_map<const Variable*, ArrayHome> array_homes_;
    PerBank depth_;
    PerBank deepest_;
};

/// As in "zza -> r".
std::string signature_of(const std::string& arguments, const std::string& result);
std::string label_of(const Procedure& procedure);

} // namespace callsim::pascal::samson
