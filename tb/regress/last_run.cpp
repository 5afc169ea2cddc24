#include "callsim/regress/last_run.hpp"

#include "callsim/toolchain/support/cache.hpp"
#include "callsim/toolchain/support/input_error.hpp"

namespace callsim::regress {

LastRun::LastRun(const std::filesystem::path& manifest)
    : name_{manifest.empty() ? "callsim" : manifest.string()} {
    std::error_code is_stream;
    entry_ = "regress/" + digest_of({std::filesystem::canonical(manifest, is_stream)});
}

void LastRun::keep_failed(std::vector<Entry>& entries) const {
    const CacheEntry failures{entry_};
    if (!exists(failures.folder())) {
        throw InputError{name_ + ": error: no earlier run of this manifest is on record, so "
                                 "--rerun-failed cannot tell what failed"};
    }
    std::erase_if(entries, [&failures](const Entry& entry) {
        return !exists(failures.folder() / digest_of({entry.name}));
    });
}

void LastRun::record(const std::vector<Verdict>& verdicts) const {
    try {
        CacheEntry failures{entry_};
        failures.lock();
        for (const Verdict& verdict : verdicts) {
            if (verdict.has_run && !verdict.has_failed()) {
                remove(failures.folder() / digest_of({verdict.name}));
            } else {
                failures.put(digest_of({verdict.name}), verdict.name);
            }
        }
    } catch (const std::runtime_error&) {
        // --rerun-failed will say that there is no record.
    }
}

} // namespace callsim::regress
