#include "persistence/format.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>
#include <xxhash.h>
// Debian's library can pick the widest instructions that the processor has, for the same result.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

#include "persistence/options.hpp"

namespace usher::persistence {
namespace {

Result<FileHeader> read_store_file(Disk& disk) {
  const auto file = disk.open(file_name(FileKind::kStore), OpenMode::kRead);
  if (!file) return Error{disk.folder() + " is not an Usher data folder: " + file.error().message};
  const auto header = read_header(disk, **file, FileKind::kStore, 0, nullptr);
  if (!header) return header.error().error;
  return *header;
}

}  // namespace

bool has_valid_sizes(const StoreIdentity& store) {
  return store.block_bytes >= kSectorBytes && store.block_bytes % kSectorBytes == 0 &&
         store.frame_bytes >= store.block_bytes && store.frame_bytes % store.block_bytes == 0 &&
         store.frame_bytes <= kMaxFrameBytes;
}

std::uint64_t checksum(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Bytes encode(FileHeader header) {
  header.checksum = header_checksum(header);
  const ByteView bytes = raw_bytes(header);
  return {bytes.begin(), bytes.end()};
}

Result<FileHeader, FileFault> read_header(const Disk& disk, File& file, FileKind kind,
                                          std::uint64_t number, const StoreIdentity* store) {
  const std::string path = disk.path(file_name(kind, number));
  std::array<std::uint8_t, sizeof(FileHeader)> bytes{};
  const auto got = file.read(0, bytes);
  if (!got) return FileFault{got.error()};
  const auto header = from_raw_bytes<FileHeader>(ByteView(bytes).first(*got));
  if (!header || header->magic != FileHeader::kMagic ||
      header->checksum != header_checksum(*header)) {
    return FileFault{damage_at(path, 0, "the file's header is cut short or fails its checksum")};
  }
  const auto unusable = [&](const std::string& why) {
    return FileFault{Error{path + " " + why}, false};
  };
  if (!is_known_version(header->version)) {
    return unusable(
        fmt::format("has format version {}, and this usher reads up to version {}; run "
                    "the release that wrote it, or a later one",
                    header->version, kFormatVersion));
  }
  if (store != nullptr && header->store != *store) {
    return unusable(fmt::format("belongs to store {}, but this folder is store {}; move it away",
                                to_string(header->store.id), to_string(store->id)));
  }
  if (header->kind != kind || header->number != number) {
    return unusable(fmt::format("was written as {}; give it that name again",
                                file_name(header->kind, header->number)));
  }
  if (!has_valid_sizes(header->store)) return unusable("states impossible block and frame sizes");
  return *header;
}

Result<StoreIdentity> read_identity(Disk& disk) {
  USHER_TRY_LET(header, read_store_file(disk));
  return header.store;
}

Result<void> write_store_file(Disk& disk, const StoreIdentity& store) {
  return publish_file(disk, file_name(FileKind::kStore),
                      encode({.kind = FileKind::kStore, .store = store}));
}

Result<void> update_store_file(Disk& disk) {
  USHER_TRY_LET(header, read_store_file(disk));
  if (header.version == kFormatVersion) return {};
  return write_store_file(disk, header.store);
}

Error damage_at(const std::string& path, std::uint64_t offset, std::string_view what) {
  return {fmt::format("{} is damaged at offset {}: {}", path, offset, what)};
}

std::string file_name(FileKind kind, std::uint64_t number) {
  switch (kind) {
    case FileKind::kSegment:
      return fmt::format("journal-{:010}.log", number);
    case FileKind::kSnapshot:
      return fmt::format("snapshot-{:020}.snap", number);
    case FileKind::kArchive:
      return fmt::format("archive-{:020}.arch", number);
    case FileKind::kStore:
      break;
  }
  return "usher.store";
}

Result<std::vector<std::uint64_t>> list_numbers(Disk& disk, FileKind kind) {
  USHER_TRY_LET(names, disk.list());
  std::vector<std::uint64_t> numbers;
  for (const std::string& name : names) {
    const std::size_t dash = name.find('-');
    if (dash == std::string::npos) continue;
    std::uint64_t number = 0;
    std::from_chars(name.data() + dash + 1, name.data() + name.size(), number);
    if (name == file_name(kind, number)) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace usher::persistence
