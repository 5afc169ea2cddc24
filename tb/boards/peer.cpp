#include "callsim/boards/peer.hpp"

#include <system_error>

namespace callsim {

std::optional<HostResult> run_peer(std::vector<std::string> arguments,
                                   const ScratchFolder& folder) {
    try {
        HostResult result =
            run_host_program({std::move(arguments), "", folder.path(), std::chrono::hours{2}});
        return result.succeeded() ? std::optional{std::move(result)} : std::nullopt;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

} // namespace callsim
