#include "callsim/study/store.hpp"

#include "callsim/cosim/rtl_choice.hpp"
#include "callsim/observe/output_file.hpp"
#include "callsim/run/statistics.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>

namespace callsim::study {

Digest& Digest::add(std::string_view part) {
    const XXH128_hash_t of_part = XXH3_128bits(part.data(), part.size());
    const std::array<std::uint64_t, 4> chain = {state_[0], state_[1], of_part.high64,
                                                of_part.low64};
    const XXH128_hash_t next = XXH3_128bits(chain.data(), sizeof chain);
    state_ = {next.high64, next.low64};
    return *this;
}

std::string Digest::text() const {
    return fmt::format("{:016x}{:016x}", state_[0], state_[1]);
}

Store::Store(std::filesystem::path folder) : folder_{std::move(folder)} {
    make_folder(folder_);
    // A version number would miss a rebuilt model, or a user's own policy.
    std::ifstream program{"/proc/self/exe", std::ios::binary};
    std::string block(std::size_t{1} << 16, '\0');
    while (program.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
        version_.add(std::string_view{block}.substr(0, program.gcount()));
    }
}

std::string Store::key_of(const Point& point, const std::string& build_digest) const {
    const Subject& subject = *point.subject;
    Digest digest = version_;
    digest.add(build_digest).add(subject.name).add(subject.program.image.machine);
    digest.add(subject.input).add(subject.arguments).add(std::to_string(subject.max_cycles));
    for (const Settings& settings :
         {point.settings(), subject.replay ? subject.program.settings : Settings{}}) {
        for (const Settings::Entry& entry : settings.entries()) {
            digest.add(entry.name).add(to_text(entry.value));
        }
        for (const std::filesystem::path& file :
             cosim::rtl_inputs(cosim::rtl_choice_from(settings))) {
            digest.add(read_file(file));
        }
    }
    return digest.text();
}

std::optional<Json> Store::find(const std::string& key) const {
    Json result = Json::parse(std::ifstream{file_of(key)}, nullptr, false);
    return result.contains("status") ? std::optional{std::move(result)} : std::nullopt;
}

void Store::put(const std::string& key, const Json& result) const {
    write_whole(file_of(key), json_text(result));
}

void Store::forget(const std::string& key) const {
    std::filesystem::remove(file_of(key));
}

} // namespace callsim::study
