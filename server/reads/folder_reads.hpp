// The operations that are answered from the data folder. To add one, declare a read_folder() for
// it here: the engine stage then sends it to the reader stage.
#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <variant>

#include "persistence/format.hpp"
#include "schemas/messages.hpp"
#include "server/feeds/bookmarks.hpp"
#include "server/reads/journal_runs.hpp"

namespace usher::server {

// All that a read may use. Snapshots and segments may be removed at any moment.
struct Folder {
  persistence::Disk& disk;
  const persistence::StoreIdentity store;
  // Nothing past this may be shown.
  const std::atomic<Sequence>& durable;
  // While the first is behind the second, the files of some archives are still to be written.
  const std::atomic<Sequence>& snapshot;
  const std::atomic<Sequence>& snapshot_wanted_at;
  // The most data that one answer may carry.
  const std::size_t answer_bytes;
  JournalRuns journal;
  Bookmarks bookmarks = {};
};

struct ReadRefusal {
  ReadRefusal(msg::Status refusal, std::string why) : status(refusal), message(std::move(why)) {}
  ReadRefusal(const Error& error) : message(error.message) {}

  msg::Status status = msg::Status::internal_error;
  std::string message;
};

template <class Answer>
using Read = Result<Answer, ReadRefusal>;

Read<msg::BackupContents> read_folder(Folder& folder, const msg::BeginBackup& request);
Read<msg::SnapshotPiece> read_folder(Folder& folder, const msg::ReadSnapshot& request);
Read<msg::JournalPiece> read_folder(Folder& folder, const msg::ReadJournal& request);
// In event_reads.cpp. These requests come by way of EventPolls.
Read<msg::EventPage> read_folder(Folder& folder, const msg::ReadEvents& request);
Read<msg::ArchivePage> read_folder(Folder& folder, const msg::ReadArchive& request);

template <class Op>
concept FolderRead = requires(Folder& folder, const Op& request) { read_folder(folder, request); };

inline bool reads_folder(const msg::Operation& operation) {
  return std::visit([]<class Op>(const Op&) { return FolderRead<Op>; }, operation);
}

}  // namespace usher::server
