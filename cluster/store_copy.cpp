#include "cluster/store_copy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/events/events.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/snapshots/archive_file.hpp"
#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::cluster {
namespace {

using persistence::FileKind;
using persistence::StoreId;

// Lets USHER_TRY pass up both the server's failures and the disk's.
struct BackupFailure : client::Failure {
  BackupFailure(const client::Failure& failure) : client::Failure(failure) {}
  BackupFailure(const Error& error)
      : client::Failure(refused(msg::Status::internal_error, {error.message})) {}
};

template <class T = void>
using Copied = Result<T, BackupFailure>;

template <class Op>
Copied<typename Op::Answer> ask_for(const AskServer& ask, const Op& request) {
  client::Client::Outcome outcome = ask(request);
  USHER_TRY(outcome);
  if (auto* answer = std::get_if<typename Op::Answer>(&*outcome)) return std::move(*answer);
  return Error{"the server's answer is of the wrong kind"};
}

// Gives `keep` each piece in turn, with its offset.
Copied<> fetch_pieces(const AskServer& ask, auto request, auto&& keep) {
  for (std::uint64_t total_bytes = 1; request.offset < total_bytes;) {
    USHER_TRY_LET(piece, ask_for(ask, request));
    total_bytes = piece.total_bytes;
    if (piece.data.empty() && total_bytes > 0) return Error{"the server sent an empty piece"};
    USHER_TRY(keep(request.offset, piece));
    request.offset += piece.data.size();
  }
  return {};
}

Copied<server::CommittedRun> fetch_run(const AskServer& ask, Sequence first, Sequence last) {
  server::CommittedRun run;
  const auto keep = [&](std::uint64_t, const msg::JournalPiece& piece) {
    run.first = piece.first;
    run.last = piece.last;
    append(run.records, piece.data);
    return Result<void>();
  };
  USHER_TRY(fetch_pieces(ask, msg::ReadJournal{first, last}, keep));
  return run;
}

AskServer retrying_while_busy(const AskServer& ask, Clock& clock) {
  return [&ask, &clock](const msg::Operation& request) {
    constexpr int kBusyTries = 100;
    constexpr std::chrono::milliseconds kBusyPause{100};
    for (int tries = 1;; ++tries) {
      client::Client::Outcome outcome = ask(request);
      if (outcome || !outcome.error().is(msg::Status::busy) || tries == kBusyTries) return outcome;
      clock.sleep_for(kBusyPause);
    }
  };
}

class Copier {
 public:
  Copier(const AskServer& ask, persistence::Disk& folder, Clock& clock, Random& random)
      : ask_(retrying_while_busy(ask, clock)), folder_(folder), clock_(clock), random_(random) {}

  Copied<Backup> copy(StoreId id) {
    USHER_TRY_LET(contents, ask_for(ask_, msg::BeginBackup{}));
    source_ = {contents.store, contents.block_bytes, contents.frame_bytes};
    if (!persistence::is_known_version(contents.format_version) || !has_valid_sizes(source_)) {
      return Error{"the server's disk format is not this usher's; use the server's release"};
    }
    source_version_ = static_cast<std::uint16_t>(contents.format_version);
    persistence::StoreDraft draft(folder_, clock_, random_, source_, id);
    for (const Sequence sequence : contents.snapshots) {
      if (draft.sequence() == 0) USHER_TRY(copy_snapshot(sequence, draft));
    }
    while (draft.sequence() < contents.sequence) {
      USHER_TRY_LET(run, fetch_run(ask_, draft.sequence() + 1, contents.sequence));
      USHER_TRY(draft.append({run.first, run.last, run.records}));
    }
    USHER_TRY_LET(audit, draft.finish([this](const auto& store, Sequence number) {
      return copy_archive(store, number);
    }));
    return Backup{source_.id, std::move(audit), warnings_};
  }

 private:
  // Leaves the draft empty if the snapshot is damaged, so that an older one can be tried.
  Copied<> copy_snapshot(Sequence sequence, persistence::StoreDraft& draft) {
    const std::string name = file_name(FileKind::kSnapshot, sequence);
    {
      USHER_TRY_LET(file, folder_.open(name, persistence::OpenMode::kCreate));
      USHER_TRY(fetch_pieces(ask_, msg::ReadSnapshot{.sequence = sequence},
                             [&](std::uint64_t offset, const msg::SnapshotPiece& piece) {
                               return file->write(offset, piece.data);
                             }));
    }
    const auto state = load_snapshot(folder_, source_, sequence, random_.next());
    USHER_TRY(folder_.remove(name));
    if (state) {
      USHER_TRY(draft.begin_with(**state));
      return {};
    }
    if (!state.error().damaged) return state.error().error;
    warnings_.push_back(
        fmt::format("the server's {} is damaged and was ignored; run `usher snapshot`", name));
    return {};
  }

  Result<void> copy_archive(const persistence::StoreIdentity& store, Sequence number) {
    const auto copy_pages = [&](const persistence::WritePage& write) -> Result<void> {
      for (msg::ReadArchive request{number};;) {
        auto page = ask_for(ask_, request);
        if (!page) return Error{page.error().message};
        // The last answer stands for the end mark, and holds nothing.
        if (page->next.empty()) return {};
        request.after = page->next;
        USHER_TRY(write(*std::move(page)));
      }
    };
    return write_archive(folder_, clock_, random_, store, number,
                         {.bytes_per_second = 0, .min_free_bytes = 0}, copy_pages, source_version_);
  }

  const AskServer ask_;
  persistence::Disk& folder_;
  Clock& clock_;
  Random& random_;
  persistence::StoreIdentity source_;
  std::uint16_t source_version_ = 0;
  std::vector<std::string> warnings_;
};

// Leaves only the marker file of an unfinished backup.
Result<void> remove_copy(persistence::Disk& folder) {
  USHER_TRY_LET(names, folder.list());
  // Last name first: that is the store file, which vouches for the rest.
  std::ranges::reverse(names);
  for (const std::string& name : names) {
    if (!persistence::has_own_prefix(name)) continue;
    USHER_TRY(folder.remove(name));
    USHER_TRY(folder.sync_folder());
  }
  return {};
}

Copied<Backup> copy_marked(const AskServer& ask, persistence::Disk& folder, Clock& clock,
                           Random& random, StoreId id) {
  constexpr int kAttempts = 5;
  USHER_TRY(mark_unfinished(folder));
  for (int attempt = 1;; ++attempt) {
    Copied<Backup> backup = Copier(ask, folder, clock, random).copy(id);
    if (!backup && !remove_copy(folder)) return backup;
    if (!backup && backup.error().is(msg::Status::history_gone) && attempt < kAttempts) continue;
    USHER_TRY(mark_finished(folder));
    return backup;
  }
}

using client::Failure;

}  // namespace

Result<void> mark_unfinished(persistence::Disk& folder) {
  USHER_TRY_LET(is_marked, has_file(folder, persistence::kUnfinishedBackup));
  if (!is_marked)
    USHER_TRY(folder.open(persistence::kUnfinishedBackup, persistence::OpenMode::kCreate));
  return folder.sync_folder();
}

Result<void> mark_finished(persistence::Disk& folder) {
  USHER_TRY_LET(is_marked, has_file(folder, persistence::kUnfinishedBackup));
  if (is_marked) USHER_TRY(folder.remove(persistence::kUnfinishedBackup));
  return folder.sync_folder();
}

Result<void> check_backup_folder(persistence::Disk& folder) {
  USHER_TRY_LET(names, folder.list());
  if (std::ranges::binary_search(names, persistence::kUnfinishedBackup)) {
    return Error{folder.folder() + " holds a backup that was never finished; delete it first"};
  }
  for (const std::string& name : names) {
    if (name == "lost+found") continue;
    return Error{fmt::format("{} is not empty: it holds {}; name a new or empty folder",
                             folder.folder(), name)};
  }
  return {};
}

Result<Backup, client::Failure> take_backup(const AskServer& ask, persistence::Disk& folder,
                                            Clock& clock, Random& random, StoreId id) {
  Copied<Backup> backup = copy_marked(ask, folder, clock, random, id);
  if (!backup) return client::Failure(backup.error());
  return *std::move(backup);
}

Result<void> empty_folder(persistence::Disk& folder) {
  USHER_TRY(mark_unfinished(folder));
  USHER_TRY(remove_copy(folder));
  return mark_finished(folder);
}

Result<void> begin_empty_store(persistence::Disk& folder, Clock& clock, Random& random,
                               const persistence::StoreIdentity& store) {
  USHER_TRY(mark_unfinished(folder));
  USHER_TRY(remove_copy(folder));
  USHER_TRY(persistence::StoreDraft(folder, clock, random, store, StoreId::kSame).finish());
  return mark_finished(folder);
}

Result<server::CommittedRun, Failure> Peer::read_after(Sequence last) {
  if (durable_ <= last) {
    USHER_TRY_LET(contents, ask_for(ask_, msg::BeginBackup{}));
    durable_ = contents.sequence;
  }
  USHER_TRY_LET(fetched, fetch_run(ask_, last + 1, durable_));
  server::CommittedRun run = std::move(fetched);
  // A standby joins commits as it writes them, so the peer's first may begin earlier.
  engine::EventReader known(run.records);
  while (run.first <= last && known.next()) ++run.first;
  if (run.first != last + 1 || run.last <= last || run.records.empty())
    return Failure::not_done("it sent other decisions");
  run.records.erase(run.records.begin(),
                    run.records.end() - static_cast<std::ptrdiff_t>(known.unread_bytes()));
  return run;
}

}  // namespace usher::cluster
