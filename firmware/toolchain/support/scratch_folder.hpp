#pragma once

#include <filesystem>
#include <string>

namespace callsim {

/// A temporary folder that lasts as long as the object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const {
        return path_ / name;
    }
    std::filesystem::path write(const std::filesystem::path& name, const std::string& bytes) const;

private:
    std::filesystem::path path_;
};

} // namespace callsim
