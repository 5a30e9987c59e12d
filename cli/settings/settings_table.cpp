#include <array>

#include "base/split.hpp"
#include "cli/settings/settings.hpp"

namespace usher::cli {
namespace {

using persistence::kKiB;
using persistence::kMiB;
using std::chrono::hours;

constexpr std::array<std::string_view, 5> kSizeUnits{"B", "KiB", "MiB", "GiB", "TiB"};

// Takes a whole number and a unit, such as "512MiB" or "8G". Every unit is a power of 1024.
std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string_view unit = trim(text.substr(digits.size()));
  const auto count = parse_number<std::uint64_t>(digits);
  // Any other bare number is more likely a forgotten unit than a count of bytes.
  if (!count || unit.empty()) return count == 0 ? count : std::nullopt;
  for (std::size_t power = 0; power < kSizeUnits.size(); ++power) {
    const std::string letter(kSizeUnits[power].substr(0, 1));
    const bool named = unit == kSizeUnits[power] || unit == letter || unit == letter + "B";
    if (named && *count <= UINT64_MAX >> (10 * power)) return *count << (10 * power);
  }
  return std::nullopt;
}

// Uses the largest unit that divides the size.
std::string format_size(std::uint64_t bytes) {
  if (bytes == 0) return "0";
  std::size_t power = 0;
  for (; bytes % 1024 == 0 && power + 1 < kSizeUnits.size(); ++power) bytes /= 1024;
  return fmt::format("{}{}", bytes, kSizeUnits[power]);
}

// For any amount that is a whole number inside: how it is read and written, and its range.
struct Scale {
  Result<std::uint64_t> parse(std::string_view text) const {
    std::optional<std::uint64_t> amount;
    std::string_view wanted = "a whole number";
    if (kind == SettingRow::Kind::size) {
      wanted = "a size, such as 512MiB,";
      amount = parse_size(text);
    } else if (kind == SettingRow::Kind::duration) {
      wanted = "a duration, such as 90s,";
      if (const Result<Duration> duration = parse_duration(text)) amount = duration->count();
    } else {
      amount = parse_number<std::uint64_t>(text);
    }
    if (amount && *amount >= least && *amount <= most && *amount % step == 0) return *amount;
    return Error{fmt::format("give {} from {} to {}{}", wanted, format(least), format(most),
                             step == 1 ? "" : ", in steps of " + format(step))};
  }

  std::string format(std::uint64_t amount) const {
    if (kind == SettingRow::Kind::size) return format_size(amount);
    if (kind != SettingRow::Kind::duration) return std::to_string(amount);
    return amount == 0 ? "0s" : format_duration(Duration(amount));
  }

  SettingRow::Kind kind;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  std::uint64_t step = 1;
};

// The place is an integer, an optional one, or a std::chrono duration.
template <class Amount>
SettingRow::Value amount_value(Amount& place, Scale scale) {
  return {scale.kind,
          [&place, scale](std::string_view text) -> Result<void> {
            USHER_TRY_LET(amount, scale.parse(text));
            place = Amount(amount);
            return {};
          },
          [&place, scale] {
            if constexpr (requires { place.has_value(); }) {
              return place ? scale.format(*place) : "";
            } else if constexpr (requires { place.count(); }) {
              return scale.format(place.count());
            } else {
              return scale.format(place);
            }
          }};
}

SettingRow::Value count_value(auto& place, std::uint64_t least, std::uint64_t most) {
  return amount_value(place, {SettingRow::Kind::number, least, most});
}

SettingRow::Value size_value(auto& place, std::uint64_t least = 0,
                             std::uint64_t most = std::uint64_t{1} << 50) {
  return amount_value(place, {SettingRow::Kind::size, least, most});
}

SettingRow::Value duration_value(auto& place, Duration least = {}, Duration most = kMaxDuration) {
  return amount_value(place, {SettingRow::Kind::duration, static_cast<std::uint64_t>(least.count()),
                              static_cast<std::uint64_t>(most.count())});
}

SettingRow::Value boolean_value(bool& place) {
  return {SettingRow::Kind::boolean,
          store_parsed(place, [](std::string_view text) { return Result<bool>(text == "true"); }),
          [&place] { return fmt::to_string(place); }};
}

SettingRow::Value text_value(std::string& place, SettingRow::Kind kind = SettingRow::Kind::text) {
  const auto parse = [kind](const std::string& text) -> Result<std::string> {
    if (!text.empty() && text.find('\0') == std::string::npos) return text;
    return Error{kind == SettingRow::Kind::path ? "give a path" : "give some text"};
  };
  return {kind, store_parsed(place, parse), [&place] { return place; }};
}

SettingRow::Value path_value(std::string& place) {
  return text_value(place, SettingRow::Kind::path);
}

// The host is empty while there is no address.
SettingRow::Value address_value(std::string& host, std::uint16_t& port) {
  return {SettingRow::Kind::address,
          [&](std::string_view text) -> Result<void> {
            const auto address = client::parse_address(text, client::PortZero::allowed);
            if (!address) {
              return Error{fmt::format("give an address such as {}", client::kDefaultAddress)};
            }
            host = address->host;
            port = address->port;
            return {};
          },
          [&] { return host.empty() ? "" : client::to_string({host, port}); }};
}

SettingRow::Value advertise_value(std::string& place) {
  const auto parse = [](std::string_view text) -> Result<std::string> {
    if (const auto address = client::parse_address(text)) return client::to_string(*address);
    return Error{"give an address such as usher-1:7400"};
  };
  return {SettingRow::Kind::address, store_parsed(place, parse), [&place] { return place; }};
}

SettingRow::Value endpoints_value(std::vector<std::string>& endpoints) {
  return {SettingRow::Kind::addresses,
          [&](std::string_view text) -> Result<void> {
            const auto addresses = client::parse_addresses(text);
            if (!addresses || text.find("//") != std::string_view::npos) {
              return Error{"give addresses such as etcd-1:2379,etcd-2:2379, without http://"};
            }
            endpoints.clear();
            for (const client::Address& one : *addresses) endpoints.push_back(to_string(one));
            return {};
          },
          [&] { return fmt::to_string(fmt::join(endpoints, ",")); }};
}

}  // namespace

ServeSettings::ServeSettings() {
  server.port = client::parse_address(client::kDefaultAddress)->port;
}

std::vector<SettingRow> settings_table(ServeSettings& to) {
  constexpr Duration kCheck = std::chrono::milliseconds(250);
  constexpr std::uint64_t kGiB = 1024 * kMiB;
  return {
      {"data", "--data", "The data folder; created if need be", path_value(to.data_folder)},
      {"listen", "--listen", "Where to listen; port 0 takes a free one",
       address_value(to.server.host, to.server.port)},
      {"metrics", "--metrics", "Serve /metrics and /healthz over HTTP here",
       address_value(to.server.metrics.host, to.server.metrics.port)},
      {"accept_clock", "--accept-clock", "Start even if the clock is over a year past the journal",
       boolean_value(to.server.accept_clock)},

      {"tls.certificate", "--tls-certificate", "Take only TLS, with this PEM certificate chain",
       path_value(to.certificate_file)},
      {"tls.key", "--tls-key", "The certificate's PEM key", path_value(to.key_file)},
      {"tls.peer_ca", "--tls-peer-ca", "Trust these PEM certificates in the shard's other engines",
       path_value(to.cluster.peer_ca_file)},

      {"shard", "--shard", "Be an engine of this shard; needs --etcd",
       text_value(to.cluster.shard)},
      {"advertise", "--advertise", "Where others reach this engine, if not where it listens",
       advertise_value(to.cluster.advertise)},
      {"etcd.endpoints", "--etcd", "The members of etcd",
       endpoints_value(to.cluster.etcd.endpoints)},
      {"etcd.prefix", "--etcd-prefix", "What Usher's keys begin with",
       text_value(to.cluster.etcd.prefix)},
      {"etcd.lease", "--etcd-lease", "How long a silent leader keeps its shard",
       amount_value(to.cluster.lease, {SettingRow::Kind::duration, 1000, 600'000, 1000})},
      {"etcd.quota", "--etcd-quota", "etcd's quota; at half of it new orders are refused",
       size_value(to.cluster.quota_bytes, kMiB)},
      {"etcd.ca", "--etcd-ca", "Use TLS to etcd, and trust these PEM certificates",
       path_value(to.cluster.etcd.ca_file)},
      {"etcd.certificate", "--etcd-certificate", "A PEM client certificate for etcd",
       path_value(to.cluster.etcd.certificate_file)},
      {"etcd.key", "--etcd-key", "That certificate's PEM key",
       path_value(to.cluster.etcd.key_file)},
      {"etcd.user", "--etcd-user", "The user to be in etcd", text_value(to.cluster.etcd.user)},
      {"etcd.password_file", "--etcd-password-file", "A file with that user's password",
       path_value(to.cluster.etcd.password_file)},

      {"threads.pin", "--no-pin", "Let every thread run on any processor",
       boolean_value(to.server.pin_engine)},
      {"threads.cpu", "--cpu", "Pin the engine to this processor, and not to the last allowed",
       count_value(to.server.engine_cpu, 0, UINT16_MAX)},
      {"threads.busy_poll", "--busy-poll", "Never sleep; needs three cores to itself",
       boolean_value(to.server.busy_poll)},

      {"journal.sync_gap_us", "--sync-gap-us",
       "Under sustained load, start syncs this many microseconds apart",
       count_value(to.server.journal.sync_gap, 0, 100'000)},
      {"journal.segment_bytes", "--segment-bytes", "The size of each new journal file",
       amount_value(to.server.store.segment_bytes, {SettingRow::Kind::size, kMiB, kGiB, kMiB})},

      {"snapshots.every", "--snapshot-every",
       "Take a snapshot this often, if anything changed; 0s for never",
       duration_value(to.server.snapshots.every)},
      {"snapshots.after_bytes", "--snapshot-after-bytes",
       "Take a snapshot after this much journal; 0 for never",
       size_value(to.server.snapshots.journal_bytes)},
      {"snapshots.bytes_per_second", "--snapshot-bytes-per-second",
       "Write this much of a snapshot a second; 0 for no pauses",
       size_value(to.snapshot.bytes_per_second)},

      {"history.time", "--history-time", "Keep journal files that no snapshot needs for this long",
       duration_value(to.snapshot.history)},
      {"history.bytes", "--history-bytes", "Keep at most this much of such files",
       size_value(to.snapshot.history_bytes)},

      {"limits.memory", "--memory-limit",
       "Take no order whose sale would not fit in this much memory, or any with 0 (default about "
       "40% of the machine's or container's)",
       size_value(to.server.memory_limit_bytes)},
      {"limits.free_disk", "--min-free-disk",
       "Refuse new orders with less free disk space than this",
       size_value(to.server.store.min_free_bytes)},
      {"limits.burst_time", "--burst-time",
       "Shed new locks once requests have piled up for this long",
       duration_value(to.server.pipeline.burst_time, Duration(1), hours(1))},
      {"limits.plan_seats", "--max-plan-seats", "Seats in one plan",
       count_value(to.server.engine.plan_seats, 1, kMaxPlanSeats)},
      {"limits.unmatched_payments", "--max-unmatched-payments",
       "Payments that bought nothing and are not yet paid back",
       count_value(to.server.engine.unmatched_payments, 1, 100'000'000)},
      {"limits.connections", "--max-connections", "Open connections",
       count_value(to.server.gateway.connections, 1, 1'000'000)},
      {"limits.frame_bytes", "--max-frame-bytes", "A frame from an admin, such as a plan",
       size_value(to.server.gateway.frame_bytes, std::uint64_t{4} * kKiB, 128 * kMiB)},
      {"limits.request_bytes", "--max-request-bytes", "A frame from any other role",
       size_value(to.server.gateway.request_bytes, kKiB, 128 * kMiB)},
      {"limits.requests_in_flight", "--max-requests-in-flight",
       "Stop reading a connection that has this many requests unanswered",
       count_value(to.server.gateway.requests_in_flight, 1, 65'536)},
      {"limits.unread_pause_bytes", "--unread-pause-bytes",
       "Stop reading a connection that has this much of its replies unread",
       size_value(to.server.gateway.unread_pause_bytes, kKiB)},
      {"limits.unread_bytes", "--max-unread-bytes", "Unread replies of one connection",
       size_value(to.server.gateway.unread_bytes, std::uint64_t{64} * kKiB)},
      {"limits.all_unread_bytes", "--max-all-unread-bytes", "Unread replies of all connections",
       size_value(to.server.gateway.all_unread_bytes, std::uint64_t{64} * kKiB)},
      {"limits.unread_time", "--unread-time", "How long a client may read none of its replies",
       duration_value(to.server.gateway.unread_time, kCheck, hours(24))},
      {"limits.hello_time", "--hello-time", "The time for the TLS handshake and the hello",
       duration_value(to.server.gateway.hello_time, kCheck, hours(1))},
      {"limits.large_frame_time", "--large-frame-time", "The time for a frame over 16KiB to arrive",
       duration_value(to.server.gateway.large_frame_time, kCheck, hours(1))},
  };
}

}  // namespace usher::cli
