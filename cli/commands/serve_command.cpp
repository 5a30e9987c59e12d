#include "cli/commands/serve_command.hpp"

#include <unistd.h>

#include "cli/settings/serve_settings.hpp"
#include "cluster/serve_shard.hpp"
#include "server/maintenance/snapshotter.hpp"

// Read by jemalloc, where it is linked. Orders and their indexes are reached at random, and huge
// pages spare most of the address translations and page faults. With an arena for each thread, each
// would have huge pages of its own to leave half empty. Without the background thread, an idle
// server would keep what archiving has freed.
extern "C" {
const char* malloc_conf = "thp:always,metadata_thp:auto,narenas:1,background_thread:true";
}

namespace usher::cli {
namespace {

constexpr const char* kWriteSnapshot = "write-snapshot";

CommandResult run_serve(const Arguments& arguments) {
  const Result<ServeSettings> settings = read_serve_settings(arguments);
  USHER_TRY(settings);

  server::SnapshotProcess snapshotter(snapshot_child_words(*settings));

  const auto read_access = [&]() -> Result<server::Access> {
    const Result<ServeSettings> fresh = read_serve_settings(arguments);
    USHER_TRY(fresh);
    return fresh->server.access;
  };
  const Result<void> served =
      settings->cluster.shard.empty()
          ? server::serve(settings->data_folder, settings->server, snapshotter, read_access)
          : cluster::serve_shard(settings->data_folder, settings->server, settings->cluster,
                                 snapshotter, read_access);
  return served ? CommandResult::done()
                : CommandResult::failed("cannot_start", served.error().message);
}

CommandResult run_write_snapshot(const Arguments& arguments) {
  const Result<ServeSettings> settings = read_serve_settings(arguments);
  USHER_TRY(settings);
  const auto parent = arguments.number("--parent", 0);
  USHER_TRY(parent);
  const auto sequence = arguments.number("--sequence", 0);
  USHER_TRY(sequence);
  const auto report = server::run_snapshot_child(settings->data_folder, *sequence,
                                                 static_cast<pid_t>(*parent), settings->snapshot);
  return report ? CommandResult::done({}, *report)
                : CommandResult::failed("internal_error", report.error().message);
}

}  // namespace

Command serve_command() {
  return {.words = "serve",
          .summary = "Run the server until SIGTERM or SIGINT",
          .flags = serve_flags(),
          .run = run_serve};
}

Command write_snapshot_command() {
  std::vector<Flag> flags = serve_flags();
  flags.push_back({"--parent", "PID", "The server's process", /*required=*/true});
  flags.push_back({"--sequence", "N", "The last durable decision", /*required=*/true});
  return {.words = kWriteSnapshot, .flags = std::move(flags), .run = run_write_snapshot};
}

std::vector<std::string> snapshot_child_words(const ServeSettings& settings) {
  std::vector<std::string> words = snapshot_arguments(settings);
  // This link leads to the running program even after an upgrade has replaced its file.
  words.insert(words.begin(), {"/proc/self/exe", kWriteSnapshot});
  words.insert(words.end(), {"--parent", std::to_string(::getpid()), "--sequence"});
  return words;
}

}  // namespace usher::cli
