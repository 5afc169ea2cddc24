#pragma once

#include "callsim/boards/x86/linux/call.hpp"
#include "callsim/toolchain/support/scratch_folder.hpp"

namespace callsim::x86::kernel {

/// A file descriptor of the host's.
class HostFile {
public:
    /// Takes what a call to the host returned, and fails as that did.
    explicit HostFile(long result);
    ~HostFile();
    HostFile(const HostFile&) = delete;
    HostFile& operator=(const HostFile&) = delete;

    [[nodiscard]] int number() const { return number_; }
    /// A name that leads to this very file.
    [[nodiscard]] std::string link() const;

private:
    int number_;
};

/// Makes the guest's call fail as a call to the host did.
Result checked(long result);

/// The folder that is the guest's whole file system. The host's kernel resolves every path inside
/// it, as after chroot, so neither ".." nor a link leads out.
class RootFolder {
public:
    using File = std::shared_ptr<const HostFile>;

    /// A name in a folder, for a call that makes or removes it.
    struct Place {
        File folder;
        std::string name;
    };

    /// Until this is called there are no files. Throws SettingError.
    void choose(const std::filesystem::path& folder, Invocation::Changes changes);

    [[nodiscard]] bool exists() const { return root_ != nullptr; }

    // A path is the guest's, from its root. The flags are the host's.

    /// Only a plain file or a folder, unless the flags hold O_PATH.
    File open(const std::string& path, int flags, unsigned mode = 0);
    /// Calls prepare_change().
    Place place_of(const std::string& path);
    /// Without links or "..".
    [[nodiscard]] std::string path_of(const HostFile& file) const;

    /// Must come before any change to the files, and before opening the one to be changed.
    void prepare_change();

private:
    [[nodiscard]] File resolve(const std::string& path, int flags, unsigned mode) const;
    void move_to_copy();

    Invocation::Changes changes_{};
    std::optional<ScratchFolder> copy_;
    File root_;
    std::vector<std::weak_ptr<const HostFile>> opened_; ///< before there was a copy
};

} // namespace callsim::x86::kernel
