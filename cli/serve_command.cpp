#include "cli/serve_command.hpp"

#include <charconv>

#include <fmt/format.h>
#include <unistd.h>

#include "client/cpp/address.hpp"
#include "server/serve.hpp"
#include "server/snapshot_process.hpp"

// Read by jemalloc, where it is linked. Orders and their indexes are reached at random, and huge
// pages spare most of the address translations and page faults.
extern "C" {
const char* malloc_conf = "thp:always,metadata_thp:auto";
}

namespace usher::cli {
namespace {

constexpr const char* kWriteSnapshot = "write-snapshot";

// Takes a whole number and a unit, such as "512MiB" or "8G". Every unit is a power of 1024.
Result<std::uint64_t> size_flag(const Arguments& arguments, std::string_view flag,
                                std::uint64_t fallback) {
  if (!arguments.has(flag)) return fallback;
  const std::string text = arguments.text(flag);
  std::uint64_t count = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const std::string unit = rest;
  if (error == std::errc() && (unit == "B" || (unit.empty() && count == 0))) return count;
  int shift = 0;
  for (const std::string letter : {"K", "M", "G", "T"}) {
    shift += 10;
    if (error == std::errc() && count <= UINT64_MAX >> shift &&
        (unit == letter || unit == letter + "B" || unit == letter + "iB")) {
      return count << shift;
    }
  }
  return Error{fmt::format("{}: '{}' is not a size such as 512MiB or 8GiB", flag, text)};
}

Result<void> read_thread_flags(const Arguments& arguments, server::Settings& settings) {
  settings.pin_engine = !arguments.has("--no-pin");
  settings.busy_poll = arguments.has("--busy-poll");
  if (!arguments.has("--cpu")) return {};
  if (!settings.pin_engine) return Error{"give --cpu or --no-pin, not both"};
  const auto cpu = arguments.number("--cpu", 0);
  USHER_TRY(cpu);
  if (*cpu > UINT16_MAX) return Error{fmt::format("--cpu: there is no processor {}", *cpu)};
  settings.engine_cpu = *cpu;
  return {};
}

Result<void> read_disk_flags(const Arguments& arguments, server::Settings& settings) {
  constexpr std::uint64_t kMaxSyncGapUs = 100'000;
  const auto every = arguments.duration("--snapshot-every", settings.snapshots.every);
  USHER_TRY(every);
  const auto after = size_flag(arguments, "--snapshot-after", settings.snapshots.journal_bytes);
  USHER_TRY(after);
  const auto gap_us = arguments.number("--sync-gap-us", settings.journal.sync_gap.count());
  USHER_TRY(gap_us);
  if (*gap_us > kMaxSyncGapUs) {
    return Error{fmt::format("--sync-gap-us: give at most {}", kMaxSyncGapUs)};
  }
  settings.snapshots.every = *every;
  settings.snapshots.journal_bytes = *after;
  settings.journal.sync_gap = std::chrono::microseconds(*gap_us);
  return {};
}

Outcome run_serve(const Arguments& arguments) {
  const auto address = client::parse_address(arguments.text("--listen", client::kDefaultAddress),
                                             client::PortZero::allowed);
  if (!address) return Error{"--listen: " + address.error().message};
  const auto memory = size_flag(arguments, "--memory-limit", server::default_memory_limit_bytes());
  USHER_TRY(memory);
  server::Settings settings{.host = address->host,
                            .port = address->port,
                            .accept_clock = arguments.has("--accept-clock"),
                            .memory_limit_bytes = *memory};
  USHER_TRY(read_thread_flags(arguments, settings));
  USHER_TRY(read_disk_flags(arguments, settings));
  const std::string folder = arguments.text("--data");
  if (folder.empty()) return Error{"--data: name a folder"};

  // This link leads to the running program even after an upgrade has replaced its file.
  server::SnapshotProcess snapshotter({"/proc/self/exe", kWriteSnapshot, "--data=" + folder,
                                       "--parent", std::to_string(::getpid()), "--sequence"});
  const Result<void> served = server::serve(folder, settings, snapshotter);
  return served ? Outcome::done() : Outcome::failed("cannot_start", served.error().message);
}

Outcome run_write_snapshot(const Arguments& arguments) {
  const auto parent = arguments.number("--parent", 0);
  USHER_TRY(parent);
  const auto sequence = arguments.number("--sequence", 0);
  USHER_TRY(sequence);
  const auto report =
      server::run_snapshot_child(arguments.text("--data"), *sequence, static_cast<pid_t>(*parent));
  return report ? Outcome::done({}, *report)
                : Outcome::failed("internal_error", report.error().message);
}

}  // namespace

Command serve_command() {
  const server::Settings defaults;
  return {
      .words = "serve",
      .summary = "Run the server until SIGTERM or SIGINT",
      .flags =
          {
              {"--data", "DIR", "The data folder; created if need be", /*required=*/true},
              {"--listen", "HOST:PORT",
               fmt::format("Where to listen (default {}); port 0 takes a free one",
                           client::kDefaultAddress)},
              {"--memory-limit", "SIZE",
               "Refuse new orders at this much resident memory (default 40% of the machine's or "
               "container's); 0 for no limit"},
              {"--snapshot-every", "DURATION",
               fmt::format("Take a snapshot this often, if anything changed (default {}); 0s for "
                           "never",
                           format_duration(defaults.snapshots.every))},
              {"--snapshot-after", "SIZE",
               fmt::format("Take a snapshot after this much journal (default {}MiB); 0 for never",
                           defaults.snapshots.journal_bytes >> 20)},
              {"--sync-gap-us", "N",
               fmt::format("Under sustained load, start syncs this many microseconds apart "
                           "(default {})",
                           defaults.journal.sync_gap.count())},
              {"--cpu", "N", "Pin the engine to this processor (default: the last allowed)"},
              {"--no-pin", "", "Let every thread run on any processor"},
              {"--busy-poll", "", "Never sleep; needs three cores to itself"},
              {"--accept-clock", "", "Start even if the clock is over a year past the journal"},
          },
      .run = run_serve};
}

Command write_snapshot_command() {
  return {.words = kWriteSnapshot,
          .flags = {{"--data", "DIR", "The data folder", /*required=*/true},
                    {"--parent", "PID", "The server's process", /*required=*/true},
                    {"--sequence", "N", "The last durable decision", /*required=*/true}},
          .run = run_write_snapshot};
}

}  // namespace usher::cli
