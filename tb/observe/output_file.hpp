#pragma once

#include <atomic>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace callsim {

class Conveyor;

/// A file that appears whole or not at all. It is written beside its place and moved there by
/// commit(), so a failed command leaves an earlier file as it was. A device or a pipe is written
/// directly. Every failure is an InputError that names the file.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// For a library that opens files by name; empty for a device or a pipe.
    [[nodiscard]] const std::filesystem::path& draft_path() const { return draft_; }

    /// Never throws, so it is safe inside the simulation; check() reports what failed.
    void write(std::string_view bytes);
    void check() const;
    void flush();
    void commit();

    [[noreturn]] void fail(int error) const;

private:
    friend class LineConveyor;

    void write_at_once(std::string_view bytes);

    std::filesystem::path path_;
    std::filesystem::path place_; ///< the path with its links followed
    std::filesystem::path draft_;
    std::FILE* stream_ = nullptr;
    std::atomic<int> error_ = 0;
    std::unique_ptr<Conveyor> lines_; ///< on their way to the file; see LineConveyor
};

void write_whole(const std::filesystem::path& path, std::string_view bytes);

/// With its parents. Throws InputError.
void make_folder(const std::filesystem::path& path);

/// The outputs of one command. None may be an input, or another output.
class OutputFiles {
public:
    explicit OutputFiles(std::vector<std::filesystem::path> inputs) : inputs_{std::move(inputs)} {}

    OutputFile& open(const std::filesystem::path& path);
    /// Throws the InputError that open() would, but makes no file.
    void rehearse(const std::filesystem::path& path) const;

    void check() const;
    void commit();

private:
    void require_free(const std::filesystem::path& path) const;

    std::vector<std::filesystem::path> inputs_;
    std::deque<OutputFile> files_;
};

} // namespace callsim
