#include "callsim/run/child.hpp"

#include "callsim/sim/settings.hpp"
#include "callsim/toolchain/support/input_error.hpp"
#include "callsim/toolchain/support/interrupts_held.hpp"
#include "callsim/toolchain/support/processes.hpp"

#include <nlohmann/json.hpp>

namespace callsim {
namespace {

using Parcel = nlohmann::ordered_json;

/// Unlike JSON's text, CBOR carries what a guest prints even if that is not UTF-8.
std::string packed(const Parcel& parcel) {
    std::string bytes;
    Parcel::to_cbor(parcel, bytes);
    return bytes;
}

/// The child's side of a call.
Parcel outcome_of(const std::function<Parcel(const Ask&)>& work, const Dialogue& parent) {
    try {
        return {{"result", work([&parent](const Parcel& question) {
                     return Parcel::from_cbor(parent(packed(question)));
                 })}};
    } catch (const InputError& error) {
        return {{"input_error", error.what()}};
    } catch (const SettingError& error) {
        return {{"setting_error", error.what()}, {"culprits", error.culprits()}};
    } catch (const std::exception& error) {
        return {{"error", error.what()}};
    }
}

Dialogue answering(const Ask& answer) {
    return [&answer](const std::string& bytes) { return packed(answer(Parcel::from_cbor(bytes))); };
}

/// The parent's side.
Parcel result_of(const std::string& bytes) {
    Parcel outcome = Parcel::from_cbor(bytes);
    if (outcome.contains("input_error")) {
        throw InputError{outcome["input_error"].get<std::string>()};
    }
    if (outcome.contains("setting_error")) {
        throw SettingError{outcome["setting_error"].get<std::string>(),
                           outcome["culprits"].get<std::vector<std::string>>()};
    }
    if (outcome.contains("error")) {
        throw std::runtime_error{outcome["error"].get<std::string>()};
    }
    return std::move(outcome["result"]);
}

} // namespace

Parcel run_in_child(const std::function<Parcel(const Ask&)>& work, const Ask& answer) {
    return result_of(
        call_in_copy([&work](const Dialogue& parent) { return packed(outcome_of(work, parent)); },
                     answering(answer)));
}

SpareProcess::SpareProcess(const Work& work) {
    const auto serve = [&work](const std::string& order, const Dialogue& original) {
        const auto ordered = [&](const Ask& ask) { return work(Parcel::from_cbor(order), ask); };
        return call_in_copy(
            [&ordered](const Dialogue& parent) { return packed(outcome_of(ordered, parent)); },
            original);
    };
    const InterruptsHeld held;
    copy_ = std::make_unique<WaitingCopy>(serve);
}

SpareProcess::~SpareProcess() = default;

Parcel SpareProcess::run(const Parcel& order, const Ask& answer) {
    return result_of(copy_->call(packed(order), answering(answer)));
}

} // namespace callsim
