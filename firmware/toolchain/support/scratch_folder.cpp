#include "callsim/toolchain/support/scratch_folder.hpp"

#include <cstdlib>
#include <fstream>

namespace callsim {
namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
    std::string name = fs::temp_directory_path() / "callsim-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw std::system_error{errno, std::generic_category(), name};
    }
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(const fs::path& name, const std::string& bytes) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    if (!(std::ofstream{file, std::ios::binary} << bytes << std::flush)) {
        throw std::system_error{errno, std::generic_category(), file.string()};
    }
    return file;
}

} // namespace callsim
