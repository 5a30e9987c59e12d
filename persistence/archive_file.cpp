#include "persistence/archive_file.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/closing/archive_pages.hpp"
#include "persistence/new_file.hpp"
#include "persistence/paced_writer.hpp"
#include "schemas/codec.hpp"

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
  return Error{file.error().message + "; it holds archived orders, so put it back from a backup"};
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
  if (frame.empty()) {
    if (body != *size) return damaged("bytes follow the end mark");
    return PageRead{};
  }
  msg::Reply reply;
  if (!msg::decode_reply(frame, reply) || !std::holds_alternative<msg::ArchivePage>(reply.body)) {
    return damaged("a page cannot be decoded");
  }
  return PageRead{std::get<msg::ArchivePage>(std::move(reply.body)), body + header.length};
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
    USHER_TRY(writer.write(encode(header)));
    USHER_TRY(fill([&](msg::ArchivePage page) {
      page.next.clear();
      return write_frame(encoder.encode(msg::Reply{.body = std::move(page)}));
    }));
    return write_frame({});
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
  for (std::optional<std::uint64_t> offset = kFirstArchivePage; offset;) {
    const auto read = read_page(disk, **file, number, *offset);
    USHER_TRY(read);
    offset = read->next_offset;
  }
  return {};
}

}  // namespace usher::persistence
