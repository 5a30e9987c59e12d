// The names of the files in a data folder, and the header with which each begins.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/uuid.hpp"
#include "persistence/disk/disk.hpp"

namespace usher::persistence {

// What is written. Files and frames of version 1 have the same headers, and are read as they are.
inline constexpr std::uint16_t kFormatVersion = 2;

constexpr bool is_known_version(std::uint32_t version) {
  return version >= 1 && version <= kFormatVersion;
}

// What is fixed when a store is created. Every file's header repeats it.
struct StoreIdentity {
  Uuid id;
  std::uint32_t block_bytes = 0;
  std::uint32_t frame_bytes = 0;

  bool operator==(const StoreIdentity&) const = default;
};

bool has_valid_sizes(const StoreIdentity& store);

enum class FileKind : std::uint16_t { kStore = 1, kSegment = 2, kSnapshot = 3, kArchive = 4 };

// Later versions must leave the magic, the version and the checksum where they are, so that a
// newer file can be told from a damaged one.
struct FileHeader {
  static constexpr std::uint32_t kMagic = 0x52485355;  // "USHR"

  std::uint32_t magic = kMagic;
  std::uint16_t version = kFormatVersion;
  FileKind kind{};
  StoreIdentity store;
  std::uint64_t number = 0;  // a segment's or archive's number, or a snapshot's sequence
  std::uint64_t salt = 0;    // seeds the checksums of a segment's frame headers
  std::uint64_t reserved = 0;
  std::uint64_t checksum = 0;
};
static_assert(sizeof(FileHeader) == 64);

// Headers go to the disk as they lie in memory.
static_assert(std::endian::native == std::endian::little);
template <class T>
concept Packed = std::has_unique_object_representations_v<T>;

ByteView raw_bytes(const Packed auto& value) {
  return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

template <Packed T>
std::optional<T> from_raw_bytes(ByteView bytes) {
  if (bytes.size() < sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

// XXH3, 64 bits.
std::uint64_t checksum(ByteView bytes, std::uint64_t seed = 0);

// The checksum of all of a header but its last field, which is where the result belongs.
std::uint64_t header_checksum(const Packed auto& header, std::uint64_t seed = 0) {
  return checksum(raw_bytes(header).first(sizeof header - sizeof header.checksum), seed);
}

// Fills in the checksum.
Bytes encode(FileHeader header);

// Why a file cannot be used.
struct FileFault {
  Error error;
  // The bytes are not what was written. Otherwise they are, but this program must not use them.
  bool damaged = true;
};

// Reads and checks the header of the file of that kind and number. A null `store` accepts any.
Result<FileHeader, FileFault> read_header(const Disk& disk, File& file, FileKind kind,
                                          std::uint64_t number, const StoreIdentity* store);

// Reads the file that marks the folder as a store.
Result<StoreIdentity> read_identity(Disk& disk);
// Writes it, with today's version, so that an earlier release refuses the whole folder.
Result<void> write_store_file(Disk& disk, const StoreIdentity& store);
// The same, unless it has that version already.
Result<void> update_store_file(Disk& disk);

Error damage_at(const std::string& path, std::uint64_t offset, std::string_view what);

// The store file has no number.
std::string file_name(FileKind kind, std::uint64_t number = 0);
// The numbers of the segments, snapshots or archives in the folder, rising.
Result<std::vector<std::uint64_t>> list_numbers(Disk& disk, FileKind kind);

}  // namespace usher::persistence
