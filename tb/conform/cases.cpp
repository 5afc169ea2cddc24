#include "callsim/conform/cases.hpp"

#include "callsim/conform/gzip.hpp"
#include "callsim/toolchain/support/input_error.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace callsim {

void for_each_case(const std::filesystem::path& path, std::string_view fields,
                   const std::function<void(const nlohmann::json&)>& visit) {
    using Json = nlohmann::json;
    constexpr int deepest_nesting = 8;
    std::size_t cases = 0;
    try {
        GzipReader reader{path};
        const auto on_parsed = [&](int depth, Json::parse_event_t event, const Json& parsed) {
            if (depth > deepest_nesting) {
                throw std::runtime_error{"its JSON is nested too deeply"};
            }
            if (depth != 1 || event != Json::parse_event_t::object_end) {
                return true;
            }
            visit(parsed);
            reader.renew_allowance();
            ++cases;
            return false;
        };
        std::istream stream{&reader};
        const Json rest = Json::parse(stream, on_parsed);
        if (cases == 0 || !rest.is_array() || !rest.empty()) {
            throw std::runtime_error{fmt::format("expected a list of {{{}}}", fields)};
        }
    } catch (const std::exception& error) {
        throw InputError{fmt::format("{}: error: {}{}", path.string(),
                                     cases == 0 ? "" : fmt::format("after {} cases: ", cases),
                                     error.what())};
    }
}

} // namespace callsim
