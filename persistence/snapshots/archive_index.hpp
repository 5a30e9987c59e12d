// The index that follows the end mark of an archive whose pages have keys. It is searched in place.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "persistence/disk/disk.hpp"

namespace usher::persistence {

struct KeyedPage {
  std::uint64_t key = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const KeyedPage&) const = default;
};

// The index of a file with that header checksum, to be written at `offset`. Empty without keys.
Bytes make_archive_index(std::vector<KeyedPage> pages, std::uint64_t file_checksum,
                         std::uint64_t offset);

// The offsets of the pages that have the key. `path` is for messages.
Result<std::vector<std::uint64_t>> search_archive_index(File& file, const std::string& path,
                                                        std::uint64_t file_checksum,
                                                        std::uint64_t key);

}  // namespace usher::persistence
