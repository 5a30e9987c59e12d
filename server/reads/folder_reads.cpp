#include "server/reads/folder_reads.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usher::server {
namespace {

using persistence::FileKind;

Read<std::size_t> piece_size(const Folder& folder, std::uint64_t offset, std::uint64_t total) {
  if (offset <= total) return std::min(folder.answer_bytes, total - offset);
  return ReadRefusal(msg::Status::invalid_request,
                     fmt::format("offset {} is past the end, at {}", offset, total));
}

}  // namespace

Read<msg::BackupContents> read_folder(Folder& folder, const msg::BeginBackup&) {
  const auto snapshots = persistence::list_numbers(folder.disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  // Read after the listing, so that no snapshot in it is newer.
  return msg::BackupContents{.store = folder.store.id,
                             .sequence = folder.durable,
                             .snapshots = {snapshots->rbegin(), snapshots->rend()},
                             .format_version = persistence::kFormatVersion,
                             .block_bytes = folder.store.block_bytes,
                             .frame_bytes = folder.store.frame_bytes};
}

Read<msg::SnapshotPiece> read_folder(Folder& folder, const msg::ReadSnapshot& request) {
  const auto file = folder.disk.open(persistence::file_name(FileKind::kSnapshot, request.sequence),
                                     persistence::OpenMode::kRead);
  if (!file) {
    const auto kept = persistence::list_numbers(folder.disk, FileKind::kSnapshot);
    if (!kept || std::ranges::binary_search(*kept, request.sequence)) return file.error();
    return ReadRefusal(msg::Status::history_gone,
                       fmt::format("no snapshot at sequence {} is kept", request.sequence));
  }
  const auto total = (*file)->size();
  USHER_TRY(total);
  const auto size = piece_size(folder, request.offset, *total);
  USHER_TRY(size);
  msg::SnapshotPiece piece{*total, Bytes(*size)};
  const auto got = (*file)->read(request.offset, piece.data);
  USHER_TRY(got);
  piece.data.resize(*got);
  return piece;
}

Read<msg::JournalPiece> read_folder(Folder& folder, const msg::ReadJournal& request) {
  const Sequence durable = folder.durable;
  if (request.first == 0 || request.first > request.last || request.last > durable) {
    return ReadRefusal(msg::Status::invalid_request,
                       fmt::format("decisions {} to {} are not among the durable ones, 1 to {}",
                                   request.first, request.last, durable));
  }
  const auto run = folder.journal.read(request.first, request.last);
  if (!run) {
    const auto oldest = persistence::oldest_decision(folder.disk, folder.store);
    if (!oldest || *oldest <= request.first) return run.error();
    return ReadRefusal(msg::Status::history_gone,
                       fmt::format("decision {} is no longer kept; the journal begins at {}",
                                   request.first, *oldest));
  }
  const auto size = piece_size(folder, request.offset, run->records.size());
  USHER_TRY(size);
  const ByteView data = run->records.subspan(request.offset, *size);
  return msg::JournalPiece{run->first, run->last, run->records.size(), {data.begin(), data.end()}};
}

}  // namespace usher::server
