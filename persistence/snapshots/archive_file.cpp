#include "persistence/snapshots/archive_file.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/closing/archive_pages.hpp"
#include "engine/format1/archives.hpp"
#include "persistence/disk/new_file.hpp"
#include "persistence/disk/paced_writer.hpp"
#include "persistence/snapshots/archive_index.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::persistence {
namespace {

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

Result<std::unique_ptr<File>> open_archive(Disk& disk, Sequence number) {
  auto file = disk.open(file_name(FileKind::kArchive, number), OpenMode::kRead);
  if (file) return file;
  return Error{file.error().message +
               "; it holds archived orders or payments, so put it back from a backup"};
}

Result<PageRead> read_page(Disk& disk, File& file, Sequence number, std::uint64_t offset) {
  const auto file_header = read_header(disk, file, FileKind::kArchive, number, nullptr);
  if (!file_header) return file_header.error().error;
  const auto size = file.size();
  USHER_TRY(size);
  const auto damaged = [&](std::string_view what) {
    return damage_at(disk.path(file_name(FileKind::kArchive, number)), offset, what);
  };
  if (offset > *size - sizeof(PageHeader)) return damaged("the file ends too soon");
  std::array<std::uint8_t, sizeof(PageHeader)> bytes{};
  USHER_TRY(file.read(offset, bytes));
  const PageHeader header = *from_raw_bytes<PageHeader>(bytes);
  const std::uint64_t body = offset + sizeof header;
  if (header.length > std::min(*size - body, kMaxPageBytes)) {
    return damaged("a page is too long, or the file ends too soon");
  }
  Bytes frame(header.length);
  USHER_TRY(file.read(body, frame));
  if (page_header(frame, file_header->checksum, offset).checksum != header.checksum) {
    return damaged("a page fails its checksum");
  }
  if (frame.empty()) return PageRead{};
  msg::Reply reply;
  if (!msg::decode_reply(frame, reply) || !std::holds_alternative<msg::ArchivePage>(reply.body)) {
    return damaged("a page cannot be decoded");
  }
  auto& page = std::get<msg::ArchivePage>(reply.body);
  if (file_header->version == 1) engine::format1::add_shares(page);
  return PageRead{std::move(page), body + header.length};
}

}  // namespace

Result<void> write_archive(Disk& disk, Clock& clock, Random& random, const StoreIdentity& store,
                           Sequence number, const SnapshotOptions& options,
                           const std::function<Result<void>(const WritePage&)>& fill,
                           std::uint16_t version) {
  const std::string name = file_name(FileKind::kArchive, number);
  const FileHeader header{
      .version = version, .kind = FileKind::kArchive, .store = store, .number = number};
  const std::string draft = fmt::format("{}.{:016x}", name, random.next());
  USHER_TRY(publish_file(disk, draft, name, [&](File& file) -> Result<void> {
    PacedWriter writer(disk, file, clock, options);
    const auto write_frame = [&](ByteView frame) -> Result<void> {
      const PageHeader page = page_header(frame, header_checksum(header), writer.offset());
      USHER_TRY(writer.write(raw_bytes(page)));
      return writer.write(frame);
    };
    msg::Encoder encoder;
    std::vector<KeyedPage> keyed;
    USHER_TRY(writer.write(encode(header)));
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
  const auto file = open_archive(disk, number);
  USHER_TRY(file);
  return read_page(disk, **file, number, offset);
}

Result<void> verify_archive(Disk& disk, Sequence number) {
  const auto file = open_archive(disk, number);
  USHER_TRY(file);
  (*file)->drop_cache();
  std::vector<KeyedPage> keyed;
  std::uint64_t offset = kFirstArchivePage;
  for (;;) {
    const auto read = read_page(disk, **file, number, offset);
    USHER_TRY(read);
    if (!read->next_offset) break;
    for (const std::uint64_t key : read->page.keys) keyed.push_back({key, offset});
    offset = *read->next_offset;
  }

  offset += sizeof(PageHeader);
  const auto header = read_header(disk, **file, FileKind::kArchive, number, nullptr);
  if (!header) return header.error().error;
  const Bytes index = make_archive_index(std::move(keyed), header->checksum, offset);
  // One more, to see that nothing follows.
  Bytes rest(index.size() + 1);
  const auto size = (*file)->read(offset, rest);
  USHER_TRY(size);
  rest.resize(*size);
  if (rest == index) return {};
  return damage_at(disk.path(file_name(FileKind::kArchive, number)), offset,
                   "what follows the end mark is not the index of the pages");
}

Result<std::vector<Bytes>> FilingsOnDisk::find(Sequence archive, std::uint64_t key) {
  const auto file = open_archive(disk_, archive);
  USHER_TRY(file);
  const auto header = read_header(disk_, **file, FileKind::kArchive, archive, nullptr);
  if (!header) return header.error().error;
  const auto offsets = search_archive_index(
      **file, disk_.path(file_name(FileKind::kArchive, archive)), header->checksum, key);
  USHER_TRY(offsets);
  std::vector<Bytes> found;
  for (const std::uint64_t offset : *offsets) {
    auto read = read_page(disk_, **file, archive, offset);
    USHER_TRY(read);
    found.push_back(std::move(read->page.records));
  }
  return found;
}

}  // namespace usher::persistence
