#include <charconv>

#include <fmt/format.h>

#include "persistence/snapshots/archive_file.hpp"
#include "server/reads/folder_reads.hpp"

namespace usher::server {
namespace {

// The checksum keeps a mistaken cursor from being reported as damage to the file.
std::string archive_cursor(Sequence archive, std::uint64_t offset) {
  return fmt::format("{}-{:x}", offset,
                     persistence::checksum(persistence::raw_bytes(offset), archive));
}

}  // namespace

Read<msg::ArchivePage> read_folder(Folder& folder, const msg::ReadArchive& request) {
  if (request.archive == 0 || request.archive > folder.durable) {
    return ReadRefusal(msg::Status::invalid_request, "give the `archive` of an archived showing");
  }
  const std::string& after = request.after;
  std::uint64_t offset = persistence::kFirstArchivePage;
  std::from_chars(after.data(), after.data() + after.size(), offset);
  if (!after.empty() && after != archive_cursor(request.archive, offset)) {
    return ReadRefusal(msg::Status::invalid_request,
                       "`after` is not a cursor: pass the `next` of the page before");
  }
  const bool is_catching_up = folder.snapshot < folder.snapshot_wanted_at;
  auto read = persistence::read_archive_page(folder.disk, request.archive, offset);
  if (!read && is_catching_up) {
    return ReadRefusal(msg::Status::busy,
                       "this engine is still writing its copy of the archive: ask again");
  }
  USHER_TRY(read);
  if (read->next_offset) read->page.next = archive_cursor(request.archive, *read->next_offset);
  return std::move(read->page);
}

}  // namespace usher::server
