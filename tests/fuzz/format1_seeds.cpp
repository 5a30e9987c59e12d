#include "tests/fuzz/format1_seeds.hpp"

#include "persistence/journal/journal_reader.hpp"
#include "tests/support/memory_disk.hpp"
#include "tests/support/saved_files.hpp"

namespace usher::fuzz {
namespace {

std::map<std::string, Bytes> format1_files() {
  return testing::read_saved_folder(std::filesystem::path(testing::kReleases) / "0.1.0/data");
}

}  // namespace

std::vector<Bytes> format1_commits() {
  testing::MemoryDisk disk;
  for (const auto& [name, bytes] : format1_files()) disk.put(name, bytes);
  auto reader = persistence::JournalReader::open(disk, *persistence::read_identity(disk), 1);
  std::vector<Bytes> commits;
  while (const auto commit = *reader->next_if_valid()) {
    commits.emplace_back(commit->records.begin(), commit->records.end());
  }
  return commits;
}

std::vector<std::vector<Bytes>> format1_snapshots() {
  constexpr std::size_t kLengthAndChecksum = 16;
  std::vector<std::vector<Bytes>> snapshots;
  for (const auto& [name, bytes] : format1_files()) {
    if (!name.starts_with("snapshot-")) continue;
    std::vector<Bytes>& chunks = snapshots.emplace_back();
    ByteView rest = ByteView(bytes).subspan(sizeof(persistence::FileHeader));
    while (const auto length = persistence::from_raw_bytes<std::uint64_t>(rest).value_or(0)) {
      append(chunks.emplace_back(), rest.subspan(kLengthAndChecksum, length));
      rest = rest.subspan(kLengthAndChecksum + length);
    }
  }
  return snapshots;
}

}  // namespace usher::fuzz
