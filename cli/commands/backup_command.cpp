#include "cli/commands/backup_command.hpp"

#include <csignal>
#include <filesystem>
#include <iostream>

#include <fmt/format.h>

#include "cli/commands/replay_command.hpp"
#include "cli/server_flags.hpp"
#include "cluster/store_copy.hpp"
#include "persistence/disk/posix_disk.hpp"

namespace usher::cli {
namespace {

CommandResult backup_failed(const client::Failure& failure) {
  const std::string message = "no backup was made: " + failure.message;
  if (failure.kind != client::Failure::Kind::refused) return client::Failure::not_done(message);
  return CommandResult::failed(
      failure.is(msg::Status::internal_error) ? "backup_failed" : failure.name(), message);
}

CommandResult run_backup(const Arguments& arguments) {
  auto options = client_options(arguments);
  USHER_TRY(options);
  options->one_shard = true;
  const std::string destination = arguments.text("DEST");
  std::error_code ignored;
  const bool existed = std::filesystem::exists(destination, ignored);
  const auto folder = persistence::open_posix_disk(destination, persistence::FolderAccess::kOwner);
  USHER_TRY(folder);
  USHER_TRY(cluster::check_backup_folder(**folder));
  // A limit on file size must give an error and not a signal.
  std::signal(SIGXFSZ, SIG_IGN);

  client::Client client(*options);
  SystemClock clock;
  SystemRandom random;
  const auto backup = cluster::take_backup(
      [&](msg::Operation request) { return std::move(client.call_all({std::move(request)})[0]); },
      **folder, clock, random);
  if (!backup) {
    // A server would take an empty folder for a new store.
    if (!existed) std::filesystem::remove(destination, ignored);
    return backup_failed(backup.error());
  }
  for (const std::string& warning : backup->warnings) std::cerr << "warning: " << warning << '\n';
  const persistence::AuditReport& audit = backup->audit;
  return CommandResult::done(
      {{"folder", destination},
       {"sequence", audit.summary.sequence},
       {"state_hash", hash_text(audit.state_hash)},
       {"orders", audit.summary.orders},
       {"store", to_string(audit.store_id)},
       {"source_store", to_string(backup->source_store)}},
      fmt::format("folder      {}\nsequence    {}\nstate_hash  {}\norders      {}\n"
                  "checks      all passed\n",
                  destination, audit.summary.sequence, hash_text(audit.state_hash),
                  audit.summary.orders));
}

}  // namespace

Command backup_command() {
  return {"backup", "Copy a running server's data to a folder on this machine, and check it",
          with_server_flags({{"DEST", "", "A new or empty folder", /*required=*/true}}),
          run_backup};
}

}  // namespace usher::cli
