#include "callsim/run/child.hpp"

#include "callsim/sim/settings.hpp"
#include "callsim/toolchain/support/input_error.hpp"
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

Parcel outcome_of(const std::function<Parcel(const Ask&)>& work, const Ask& ask) {
    try {
        return {{"result", work(ask)}};
    } catch (const InputError& error) {
        return {{"input_error", error.what()}};
    } catch (const SettingError& error) {
        return {{"setting_error", error.what()}, {"culprits", error.culprits()}};
    } catch (const std::exception& error) {
        return {{"error", error.what()}};
    }
}

} // namespace

Parcel run_in_child(const std::function<Parcel(const Ask&)>& work, const Ask& answer) {
    const auto in_child = [&work](const Dialogue& parent) {
        return packed(outcome_of(work, [&parent](const Parcel& question) {
            return Parcel::from_cbor(parent(packed(question)));
        }));
    };
    Parcel outcome = Parcel::from_cbor(call_in_copy(in_child, [&answer](const std::string& bytes) {
        return packed(answer(Parcel::from_cbor(bytes)));
    }));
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

} // namespace callsim
