#include "persistence/snapshots/archive_index.hpp"

#include <algorithm>
#include <array>

#include "persistence/format.hpp"

namespace usher::persistence {
namespace {

// Sorted by key. The last is none of them: it has their count for a key, and an offset of 0.
struct IndexEntry {
  std::uint64_t key = 0;
  std::uint64_t offset = 0;
  // Seeded with the entry's place, since a search that was misled would miss a payment.
  std::uint64_t checksum = 0;
};

}  // namespace

Bytes make_archive_index(std::vector<KeyedPage> pages, std::uint64_t file_checksum,
                         std::uint64_t offset) {
  Bytes index;
  if (pages.empty()) return index;
  std::ranges::sort(pages);
  pages.push_back({.key = pages.size()});
  index.reserve(pages.size() * sizeof(IndexEntry));
  for (const KeyedPage& page : pages) {
    IndexEntry entry{page.key, page.offset};
    entry.checksum = header_checksum(entry, file_checksum + offset + index.size());
    append(index, raw_bytes(entry));
  }
  return index;
}

Result<std::vector<std::uint64_t>> search_archive_index(File& file, const std::string& path,
                                                        std::uint64_t file_checksum,
                                                        std::uint64_t key) {
  const auto entry_at = [&](std::uint64_t offset) -> Result<IndexEntry> {
    std::array<std::uint8_t, sizeof(IndexEntry)> bytes{};
    USHER_TRY(file.read(offset, bytes));
    const IndexEntry entry = *from_raw_bytes<IndexEntry>(bytes);
    if (entry.checksum == header_checksum(entry, file_checksum + offset)) return entry;
    return damage_at(path, offset, "the index fails its checksum");
  };
  const auto size = file.size();
  USHER_TRY(size);
  // A file header is longer than an entry.
  const std::uint64_t end = *size - sizeof(IndexEntry);
  const auto last = entry_at(end);
  USHER_TRY(last);
  if (last->offset != 0 || last->key > end / sizeof(IndexEntry)) {
    return damage_at(path, end, "the file ends too soon");
  }

  std::uint64_t first = end - last->key * sizeof(IndexEntry);
  for (std::uint64_t count = last->key; count > 0;) {
    const std::uint64_t middle = first + count / 2 * sizeof(IndexEntry);
    const auto entry = entry_at(middle);
    USHER_TRY(entry);
    if (entry->key < key) first = middle + sizeof(IndexEntry);
    count = entry->key < key ? count - count / 2 - 1 : count / 2;
  }
  std::vector<std::uint64_t> offsets;
  for (; first < end; first += sizeof(IndexEntry)) {
    const auto entry = entry_at(first);
    USHER_TRY(entry);
    if (entry->key != key) break;
    offsets.push_back(entry->offset);
  }
  return offsets;
}

}  // namespace usher::persistence
