#include "callsim/toolchain/pascal/samson/generator.hpp"

#include <fmt/format.h>

namespace callsim::pascal::samson {

std::string signature_of(const std::string& arguments, const std::string& result) {
    return result.empty() ? arguments : arguments + " -> " + result;
}

std::string label_of(const Procedure& procedure) {
    return procedure.level == 0 ? "main" : Assembly::name_of(procedure);
}

const Procedure& Generator::host_of(const Procedure& procedure) const {
    return subroutines_.contains(&procedure) ? host_of(*procedure.parent) : procedure;
}

unsigned Generator::links_to(const Procedure& host) const {
    unsigned links = 0;
    for (const Procedure* inner = &host_of(*running_); inner != &host;
         inner = &host_of(*inner->parent)) {
        ++links;
    }
    return links;
}

/// Lowering leaves no call that has excess arguments of its own within an excess argument.
void Generator::call(const Call& call) {
    const auto scope = out_.library_call(call.callee != nullptr && call.callee->is_library());
    demands_[running_].calls.push_back({call.callee, depth_});
    std::string arguments;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        const Expr& argument = *call.arguments[index];
        const auto phase = out_.phase(argument.is_plain() ? Phase::arguments : Phase::none);
        evaluate(argument);
        if (index < register_arguments()) {
            arguments += letter_of(argument.bank);
        } else {
            const auto passing = out_.phase(Phase::arguments);
            emit(prefixed(argument.bank, "STL"), pops(argument.bank),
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
    } else if (subroutines_.contains(call.callee)) {
        emit("BAL", effect, label_of(*call.callee));
    } else if (const Procedure& around = host_of(*call.callee->parent); around.level != 0) {
        emit(mnemonic + "N", effect,
             fmt::format("{}, {}", label_of(*call.callee), links_to(around)));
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
    const auto phase = out_.phase(Phase::library);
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
    const auto phase = out_.phase(Phase::library);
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
