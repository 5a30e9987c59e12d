// Reads the files that earlier releases left for the tests.
#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>

#include "base/bytes.hpp"
#include "base/check.hpp"

namespace usher::testing {

inline constexpr const char* kReleases = USHER_SOURCE_DIR "/tests/compatibility/releases";

inline Bytes read_saved_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  USHER_CHECK(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

// By name.
inline std::map<std::string, Bytes> read_saved_folder(const std::filesystem::path& folder) {
  std::map<std::string, Bytes> files;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    files[file.filename()] = read_saved_file(file);
  }
  return files;
}

}  // namespace usher::testing
