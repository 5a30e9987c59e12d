#include "persistence/snapshots/archive_file.hpp"

#include <algorithm>
#include <array>
#include <compare>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "engine/closing/archive_pages.hpp"
#include "engine/format1/archives.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/snapshots/paced_writer.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::persistence {
namespace {

struct KeyedPage {
  std::uint64_t key = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const KeyedPage&) const = default;
};

// Sorted by key. The last is none of them: it has their count for a key, and an offset of 0.
struct IndexEntry {
  std::uint64_t key = 0;
  std::uint64_t offset = 0;
  // Seeded with the entry's place, since a search that was misled would miss a payment.
  std::uint64_t checksum = 0;
};

// The index of a file with that header checksum, to be written at `offset`, after the end mark.
// Empty without keys.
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

// Several times the largest page that the engine makes.
constexpr std::uint64_t kMaxPageBytes = 32 * kMiB;

struct PageHeader {
  std::uint64_t length = 0;  // 0 marks the end
  std::uint64_t checksum = 0;
};

// The seed ties a page to its file and its place, so that none can be dropped, repeated or moved.
PageHeader page_header(ByteView page, std::uint64_t file_checksum, std::uint64_t offset) {
  return {page.size(), checksum(page, file_checksum + offset + page.size())};
}

// An open archive whose header has been checked.
struct ArchiveFile {
  static Result<ArchiveFile> open(Disk& disk, Sequence number, bool from_device = false) {
    const std::string name = file_name(FileKind::kArchive, number);
    auto opened = disk.open(name, OpenMode::kRead);
    if (!opened) {
      return Error{opened.error().message +
                   "; it holds archived orders or payments, so put it back from a backup"};
    }
    if (from_device) (*opened)->drop_cache();
    const auto header = read_header(disk, **opened, FileKind::kArchive, number, nullptr);
    if (!header) return header.error().error;
    USHER_TRY_LET(bytes, (*opened)->size());
    return ArchiveFile{*std::move(opened), disk.path(name), *header, bytes};
  }

  Result<PageRead> read_page(std::uint64_t offset) const {
    const auto damaged = [&](std::string_view what) { return damage_at(path, offset, what); };
    if (offset > size - sizeof(PageHeader)) return damaged("the file ends too soon");
    std::array<std::uint8_t, sizeof(PageHeader)> bytes{};
    USHER_TRY(file->read(offset, bytes));
    const PageHeader header = *from_raw_bytes<PageHeader>(bytes);
    const std::uint64_t body = offset + sizeof header;
    if (header.length > std::min(size - body, kMaxPageBytes)) {
      return damaged("a page is too long, or the file ends too soon");
    }
    Bytes frame(header.length);
    USHER_TRY(file->read(body, frame));
    if (page_header(frame, file_header.checksum, offset).checksum != header.checksum) {
      return damaged("a page fails its checksum");
    }
    if (frame.empty()) return PageRead{};
    msg::Reply reply;
    if (!msg::decode_reply(frame, reply) || !std::holds_alternative<msg::ArchivePage>(reply.body)) {
      return damaged("a page cannot be decoded");
    }
    auto& page = std::get<msg::ArchivePage>(reply.body);
    if (file_header.version == 1) engine::format1::add_shares(page);
    return PageRead{std::move(page), body + header.length};
  }

  // The offsets of the pages that have the key. The index is searched in place.
  Result<std::vector<std::uint64_t>> search_index(std::uint64_t key) const {
    const auto entry_at = [&](std::uint64_t offset) -> Result<IndexEntry> {
      std::array<std::uint8_t, sizeof(IndexEntry)> bytes{};
      USHER_TRY(file->read(offset, bytes));
      const IndexEntry entry = *from_raw_bytes<IndexEntry>(bytes);
      if (entry.checksum == header_checksum(entry, file_header.checksum + offset)) return entry;
      return damage_at(path, offset, "the index fails its checksum");
    };
    // A file header is longer than an entry.
    const std::uint64_t end = size - sizeof(IndexEntry);
    USHER_TRY_LET(last, entry_at(end));
    if (last.offset != 0 || last.key > end / sizeof(IndexEntry)) {
      return damage_at(path, end, "the file ends too soon");
    }

    std::uint64_t first = end - last.key * sizeof(IndexEntry);
    for (std::uint64_t count = last.key; count > 0;) {
      const std::uint64_t middle = first + count / 2 * sizeof(IndexEntry);
      USHER_TRY_LET(entry, entry_at(middle));
      if (entry.key < key) first = middle + sizeof(IndexEntry);
      count = entry.key < key ? count - count / 2 - 1 : count / 2;
    }
    std::vector<std::uint64_t> offsets;
    for (; first < end; first += sizeof(IndexEntry)) {
      USHER_TRY_LET(entry, entry_at(first));
      if (entry.key != key) break;
      offsets.push_back(entry.offset);
    }
    return offsets;
  }

  std::unique_ptr<File> file;
  std::string path;
  FileHeader file_header;
  std::uint64_t size = 0;
};

}  // namespace

Result<void> write_archive(Disk& disk, Clock& clock, Random& random, const StoreIdentity& store,
                           Sequence number, const SnapshotOptions& options,
                           const std::function<Result<void>(const WritePage&)>& fill,
                           std::uint16_t version) {
  const FileHeader header{
      .version = version, .kind = FileKind::kArchive, .store = store, .number = number};
  USHER_TRY(
      publish_paced(disk, clock, random, header, options, [&](PacedWriter& writer) -> Result<void> {
        const auto write_frame = [&](ByteView frame) -> Result<void> {
          const PageHeader page = page_header(frame, header_checksum(header), writer.offset());
          USHER_TRY(writer.write(raw_bytes(page)));
          return writer.write(frame);
        };
        msg::Encoder encoder;
        std::vector<KeyedPage> keyed;
        USHER_TRY(fill([&](msg::ArchivePage page) {
          page.next.clear();
          for (const std::uint64_t key : page.keys) keyed.push_back({key, writer.offset()});
          return write_frame(encoder.encode(msg::Reply{.body = std::move(page)}));
        }));
        USHER_TRY(write_frame({}));
        return writer.write(
            make_archive_index(std::move(keyed), header_checksum(header), writer.offset()));
      }));
  const auto verified = verify_archive(disk, number);
  if (verified) return {};
  return Error{"the new archive did not read back: " + verified.error().message};
}

Result<void> write_pending_archives(Disk& disk, Clock& clock, Random& random,
                                    const StoreIdentity& store, const engine::State& state,
                                    const SnapshotOptions& options) {
  for (const engine::FrozenShowing& showing : engine::frozen_showings(state)) {
    if (showing.filed) continue;
    USHER_TRY(write_archive(
        disk, clock, random, store, showing.archive, options,
        [&](const WritePage& write) { return engine::save_archive(state, showing, write); }));
  }
  for (const Sequence filing : engine::unwritten_filings(state)) {
    USHER_TRY(write_archive(
        disk, clock, random, store, filing, options,
        [&](const WritePage& write) { return engine::save_filing(state, filing, write); }));
  }
  return {};
}

bool lacks_an_archive(Disk& disk, const engine::State& state) {
  const auto written = list_numbers(disk, FileKind::kArchive);
  return written && std::ranges::any_of(engine::frozen_showings(state), [&](const auto& showing) {
           return showing.filed && !std::ranges::binary_search(*written, showing.archive);
         });
}

Result<PageRead> read_archive_page(Disk& disk, Sequence number, std::uint64_t offset) {
  USHER_TRY_LET(archive, ArchiveFile::open(disk, number));
  return archive.read_page(offset);
}

Result<void> verify_archive(Disk& disk, Sequence number) {
  USHER_TRY_LET(archive, ArchiveFile::open(disk, number, /*from_device=*/true));
  std::vector<KeyedPage> keyed;
  std::uint64_t offset = kFirstArchivePage;
  for (;;) {
    USHER_TRY_LET(read, archive.read_page(offset));
    if (!read.next_offset) break;
    for (const std::uint64_t key : read.page.keys) keyed.push_back({key, offset});
    offset = *read.next_offset;
  }

  offset += sizeof(PageHeader);
  const Bytes index = make_archive_index(std::move(keyed), archive.file_header.checksum, offset);
  // One more, to see that nothing follows.
  Bytes rest(index.size() + 1);
  USHER_TRY_LET(size, archive.file->read(offset, rest));
  rest.resize(size);
  if (rest == index) return {};
  return damage_at(archive.path, offset, "what follows the end mark is not the index of the pages");
}

Result<std::vector<Bytes>> FilingsOnDisk::find(Sequence archive, std::uint64_t key) {
  USHER_TRY_LET(file, ArchiveFile::open(disk_, archive));
  USHER_TRY_LET(offsets, file.search_index(key));
  std::vector<Bytes> found;
  for (const std::uint64_t offset : offsets) {
    USHER_TRY_LET(read, file.read_page(offset));
    found.push_back(std::move(read.page.records));
  }
  return found;
}

}  // namespace usher::persistence
