// From the settings file and the flags to a running server, and its snapshots' process.

#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/settings/settings.hpp"
#include "cluster/serve_shard.hpp"
#include "server/machine.hpp"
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

Flags serve_flags(ServeSettings& to) {
  // In the order of SettingRow::Kind.
  constexpr std::array kPlaceholders{"HOST:PORT", "HOST:PORT[,...]", "TEXT", "PATH", "N",
                                     "SIZE",      "DURATION",        ""};
  Flags flags{{"--config", "FILE", "A TOML file of settings and tokens; flags win"}};
  for (const auto& [key, name, help, value] : settings_table(to)) {
    Flag flag{std::string(name), kPlaceholders.at(static_cast<std::size_t>(value.kind)),
              std::string(help), value.set};
    const std::string usual = value.show();
    if (value.kind == SettingRow::Kind::boolean) {
      flag.set = [set = value.set, usual](std::string_view) {
        return set(usual == "true" ? "false" : "true");
      };
    } else if (!usual.empty() && !help.ends_with(')')) {
      flag.help += " (default " + usual + ")";
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

Result<void> load_certificate(ServeSettings& settings) {
  if (settings.certificate_file.empty() != settings.key_file.empty()) {
    return Error{"TLS needs both tls.certificate (--tls-certificate) and tls.key (--tls-key)"};
  }
  if (settings.certificate_file.empty()) return {};
  USHER_TRY_LET(context, TlsContext::for_server(settings.certificate_file, settings.key_file));
  settings.server.access.tls = context;
  return {};
}

constexpr const char* kWriteSnapshot = "write-snapshot";

CommandResult run_serve(const Arguments& arguments) {
  USHER_TRY_LET(settings, read_serve_settings(arguments));

  server::SnapshotProcess snapshotter(snapshot_child_words(settings));

  const auto read_access = [&]() -> Result<server::Access> {
    USHER_TRY_LET(fresh, read_serve_settings(arguments));
    return fresh.server.access;
  };
  const Result<void> served =
      settings.cluster.shard.empty()
          ? server::serve(settings.data_folder, settings.server, snapshotter, read_access)
          : cluster::serve_shard(settings.data_folder, settings.server, settings.cluster,
                                 snapshotter, read_access);
  return served ? CommandResult::done()
                : CommandResult::failed("cannot_start", served.error().message);
}

CommandResult run_write_snapshot(const Arguments& arguments) {
  USHER_TRY_LET(settings, read_serve_settings(arguments));
  std::uint64_t parent = 0;
  Sequence sequence = 0;
  USHER_TRY(arguments.read("--parent", store(parent)));
  USHER_TRY(arguments.read("--sequence", store(sequence)));
  const auto report = server::run_snapshot_child(settings.data_folder, sequence,
                                                 static_cast<pid_t>(parent), settings.snapshot);
  return report ? CommandResult::done({}, *report)
                : CommandResult::failed("internal_error", report.error().message);
}

}  // namespace

std::vector<std::string> snapshot_child_words(ServeSettings settings) {
  // This link leads to the running program even after an upgrade has replaced its file.
  std::vector<std::string> words{"/proc/self/exe", kWriteSnapshot};
  for (const auto& [key, flag, help, value] : settings_table(settings)) {
    if (key == "data" || key.starts_with("snapshots.") || key.starts_with("history.")) {
      words.push_back(fmt::format("{}={}", flag, value.show()));
    }
  }
  words.insert(words.end(), {"--parent", std::to_string(::getpid()), "--sequence"});
  return words;
}

Result<ServeSettings> read_serve_settings(const Arguments& arguments) {
  ServeSettings settings;
  // Before the file is read, since a switch gives the opposite of the default.
  const Flags flags = serve_flags(settings);
  settings.server.memory_limit_bytes =
      server::default_memory_limit_bytes(server::usable_memory_bytes());
  if (arguments.has("--config")) {
    USHER_TRY(read_settings_file(arguments.text("--config"), settings));
  }
  if (arguments.has("--cpu")) {
    if (arguments.has("--no-pin")) return Error{"give --cpu or --no-pin, not both"};
    settings.server.pin_engine = true;
  }
  USHER_TRY(arguments.read(flags));
  if (settings.data_folder.empty()) {
    return Error{"name the data folder: give --data DIR, or `data` in the file of --config"};
  }
  USHER_TRY(load_certificate(settings));
  USHER_TRY(cluster::check_settings(settings.cluster));
  return settings;
}

Command serve_command() {
  return {"serve", "Run the server until SIGTERM or SIGINT", declared(serve_flags), run_serve};
}

Command write_snapshot_command() {
  Flags flags = declared(serve_flags);
  flags.push_back({"--parent", "PID", "The server's process", {}, /*required=*/true});
  flags.push_back({"--sequence", "N", "The last durable decision", {}, /*required=*/true});
  return {.words = kWriteSnapshot, .flags = std::move(flags), .run = run_write_snapshot};
}

}  // namespace usher::cli
