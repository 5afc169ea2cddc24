#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::samson {

std::string signature_of(const std::string& arguments, const std::string& result) {
    return result.empty() ? arguments : arguments + " -> " + result;
}

std::string label_of(const Procedure& procedure) {
    return procedure.level == 0 ? "main" : Assembly::name_of(procedure);
}

/// Lowering leaves no call that has excess arguments of its own within an excess argument.
void Generator::call(const Call& call) {
    const auto scope = out_.library_call(call.callee != nullptr && call.callee->is_library());
    std::string arguments;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        const auto phase = out_.phase(Phase::arguments);
        const Bank bank = call.arguments[index]->bank;
        evaluate(*call.arguments[index]);
        if (index < register_arguments()) {
            arguments += letter_of(bank);
        } else {
            emit(prefixed(bank, "STL"), fmt::format("{}>", letter_of(bank)),
                 std::to_string(excess_arguments + 8 * (index - register_arguments())));
        }
    }
    const auto phase = out_.phase(Phase::linkage);
    const std::string result = call.has_result ? std::string{letter_of(call.result)} : "";
    const std::string effect = arguments + ">" + result;
    const std::string mnemonic = saves_all_ ? "SCALL" : "CALL";
    if (call.code != nullptr) {
        evaluate(*call.link);
        evaluate(*call.code);
        emit(mnemonic + "I", "aa" + effect, signature_of(arguments, result));
    } else if (call.callee->level > 1) {
        emit(mnemonic + "N", effect,
             fmt::format("{}, {}", label_of(*call.callee),
                         running_->level + 1 - call.callee->level));
    } else {
        emit(mnemonic, effect, label_of(*call.callee));
    }
}

void Generator::primitive(const Call& call) {
    static const std::map<Primitive, std::string_view> mnemonics = {
        {Primitive::put_character, "OUT"}, {Primitive::get_character, "IN"},
        {Primitive::halt, "HALT"},         {Primitive::heap_end, "LIMIT"},
        {Primitive::self, "SELF"},         {Primitive::resume, "TRANSFER"},
        {Primitive::yield, "YIELD"},       {Primitive::wait, "WAIT"},
        {Primitive::signal, "SIGNAL"},     {Primitive::lock, "LOCK"},
        {Primitive::unlock, "UNLOCK"},     {Primitive::take, "TAKE"},
        {Primitive::give, "GIVE"},         {Primitive::await, "AWAIT"},
        {Primitive::notify, "NOTIFY"},     {Primitive::send, "SEND"},
        {Primitive::receive, "RECEIVE"}};
    std::string effect;
    for (const Expr* argument : call.arguments) {
        evaluate(*argument);
        effect += letter_of(argument->bank);
    }
    effect += call.has_result ? std::string{'>', letter_of(call.result)} : ">";
    if (call.primitive == Primitive::heap_start) {
        emit("ALDC", effect, "heap_start");
    } else if (call.primitive == Primitive::create || call.primitive == Primitive::spawn) {
        emit("ASWAP", ">");
        call.primitive == Primitive::create ? emit("CREATE", effect, "coroutine")
                                            : emit("SPAWN", effect, "process");
    } else {
        emit(mnemonics.at(call.primitive), effect);
    }
}

/// CREATE and SPAWN take a name, so each goes through one of these to the program's procedure.
void Generator::write_starters() {
    for (const std::string_view name : {"coroutine", "process"}) {
        out_.line(fmt::format(".proc {} a", name));
        out_.instruction("ALDC", "0");
        out_.instruction("ASWAP");
        out_.instruction("CALLI");
        name == "process" ? void(out_.instruction("RET")) : fail(Failure::coroutine_end);
        out_.line(".end");
    }
}

} // namespace callsim::pascal::samson
