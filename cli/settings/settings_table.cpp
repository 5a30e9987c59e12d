#include "cli/settings/settings_table.hpp"

#include <vector>

#include "cli/settings/setting_values.hpp"
#include "client/cpp/transport/address.hpp"

// A function from a ServeSettings to one of its members.
#define USHER_AT(member) ([](auto& settings) -> auto& { return settings.member; })

namespace usher::cli {
namespace {

using persistence::kKiB;
using persistence::kMiB;
using std::chrono::hours;

// The host is empty while there is no address.
SettingRow::Value address_value(auto host, auto port) {
  return {SettingRow::Kind::address,
          [=](std::string_view text, ServeSettings& settings) -> Result<void> {
            const auto address = client::parse_address(text, client::PortZero::allowed);
            if (!address) {
              return Error{fmt::format("give an address such as {}", client::kDefaultAddress)};
            }
            host(settings) = address->host;
            port(settings) = address->port;
            return {};
          },
          [=](const ServeSettings& settings) {
            return host(settings).empty() ? ""
                                          : client::to_string({host(settings), port(settings)});
          }};
}

SettingRow::Value advertise_value() {
  return {SettingRow::Kind::address,
          [](std::string_view text, ServeSettings& settings) -> Result<void> {
            const auto address = client::parse_address(text);
            if (!address) return Error{"give an address such as usher-1:7400"};
            settings.cluster.advertise = client::to_string(*address);
            return {};
          },
          USHER_AT(cluster.advertise)};
}

SettingRow::Value endpoints_value() {
  return {SettingRow::Kind::addresses,
          [](std::string_view text, ServeSettings& settings) -> Result<void> {
            const auto addresses = client::parse_addresses(text);
            if (!addresses || text.find("//") != std::string_view::npos) {
              return Error{"give addresses such as etcd-1:2379,etcd-2:2379, without http://"};
            }
            std::vector<std::string>& endpoints = settings.cluster.etcd.endpoints = {};
            for (const client::Address& address : *addresses)
              endpoints.push_back(client::to_string(address));
            return {};
          },
          [](const ServeSettings& settings) {
            return fmt::to_string(fmt::join(settings.cluster.etcd.endpoints, ","));
          }};
}

std::vector<SettingRow> make_settings_table() {
  constexpr Duration kCheck = std::chrono::milliseconds(250);
  constexpr std::uint64_t kGiB = 1024 * kMiB;
  return {
      {"data", "--data", "The data folder; created if need be", path_value(USHER_AT(data_folder))},
      {"listen", "--listen", "Where to listen; port 0 takes a free one",
       address_value(USHER_AT(server.host), USHER_AT(server.port))},
      {"metrics", "--metrics", "Serve /metrics and /healthz over HTTP here",
       address_value(USHER_AT(server.metrics.host), USHER_AT(server.metrics.port))},
      {"accept_clock", "--accept-clock", "Start even if the clock is over a year past the journal",
       boolean_value(USHER_AT(server.accept_clock))},

      {"tls.certificate", "--tls-certificate", "Take only TLS, with this PEM certificate chain",
       path_value(USHER_AT(certificate_file))},
      {"tls.key", "--tls-key", "The certificate's PEM key", path_value(USHER_AT(key_file))},
      {"tls.peer_ca", "--tls-peer-ca", "Trust these PEM certificates in the shard's other engines",
       path_value(USHER_AT(cluster.peer_ca_file))},

      {"shard", "--shard", "Be an engine of this shard; needs --etcd",
       text_value(USHER_AT(cluster.shard))},
      {"advertise", "--advertise", "Where others reach this engine, if not where it listens",
       advertise_value()},
      {"etcd.endpoints", "--etcd", "The members of etcd", endpoints_value()},
      {"etcd.prefix", "--etcd-prefix", "What Usher's keys begin with",
       text_value(USHER_AT(cluster.etcd.prefix))},
      {"etcd.lease", "--etcd-lease", "How long a silent leader keeps its shard",
       amount_value({SettingRow::Kind::duration, 1000, 600'000, 1000}, USHER_AT(cluster.lease))},
      {"etcd.quota", "--etcd-quota", "etcd's quota; at half of it new orders are refused",
       amount_value(size_from(kMiB), USHER_AT(cluster.quota_bytes))},
      {"etcd.ca", "--etcd-ca", "Use TLS to etcd, and trust these PEM certificates",
       path_value(USHER_AT(cluster.etcd.ca_file))},
      {"etcd.certificate", "--etcd-certificate", "A PEM client certificate for etcd",
       path_value(USHER_AT(cluster.etcd.certificate_file))},
      {"etcd.key", "--etcd-key", "That certificate's PEM key",
       path_value(USHER_AT(cluster.etcd.key_file))},
      {"etcd.user", "--etcd-user", "The user to be in etcd",
       text_value(USHER_AT(cluster.etcd.user))},
      {"etcd.password_file", "--etcd-password-file", "A file with that user's password",
       path_value(USHER_AT(cluster.etcd.password_file))},

      {"threads.pin", "--no-pin", "Let every thread run on any processor",
       boolean_value(USHER_AT(server.pin_engine))},
      {"threads.cpu", "--cpu", "Pin the engine to this processor, and not to the last allowed",
       amount_value(count_from(0, UINT16_MAX), USHER_AT(server.engine_cpu))},
      {"threads.busy_poll", "--busy-poll", "Never sleep; needs three cores to itself",
       boolean_value(USHER_AT(server.busy_poll))},

      {"journal.sync_gap_us", "--sync-gap-us",
       "Under sustained load, start syncs this many microseconds apart",
       amount_value(count_from(0, 100'000), USHER_AT(server.journal.sync_gap))},
      {"journal.segment_bytes", "--segment-bytes", "The size of each new journal file",
       amount_value({SettingRow::Kind::size, kMiB, kGiB, kMiB},
                    USHER_AT(server.store.segment_bytes))},

      {"snapshots.every", "--snapshot-every",
       "Take a snapshot this often, if anything changed; 0s for never",
       amount_value(duration_from({}), USHER_AT(server.snapshots.every))},
      {"snapshots.after_bytes", "--snapshot-after-bytes",
       "Take a snapshot after this much journal; 0 for never",
       amount_value(size_from(0), USHER_AT(server.snapshots.journal_bytes))},
      {"snapshots.bytes_per_second", "--snapshot-bytes-per-second",
       "Write this much of a snapshot a second; 0 for no pauses",
       amount_value(size_from(0), USHER_AT(snapshot.bytes_per_second))},

      {"history.time", "--history-time", "Keep journal files that no snapshot needs for this long",
       amount_value(duration_from({}), USHER_AT(snapshot.history))},
      {"history.bytes", "--history-bytes", "Keep at most this much of such files",
       amount_value(size_from(0), USHER_AT(snapshot.history_bytes))},

      {"limits.memory", "--memory-limit",
       "Take no order whose sale would not fit in this much memory, or any with 0 (default about "
       "40% of the machine's or container's)",
       amount_value(size_from(0), USHER_AT(server.memory_limit_bytes))},
      {"limits.free_disk", "--min-free-disk",
       "Refuse new orders with less free disk space than this",
       amount_value(size_from(0), USHER_AT(server.store.min_free_bytes))},
      {"limits.burst_time", "--burst-time",
       "Shed new locks once requests have piled up for this long",
       amount_value(duration_from(Duration(1), hours(1)), USHER_AT(server.pipeline.burst_time))},
      {"limits.plan_seats", "--max-plan-seats", "Seats in one plan",
       amount_value(count_from(1, kMaxPlanSeats), USHER_AT(server.engine.plan_seats))},
      {"limits.unmatched_payments", "--max-unmatched-payments",
       "Payments that bought nothing and are not yet paid back",
       amount_value(count_from(1, 100'000'000), USHER_AT(server.engine.unmatched_payments))},
      {"limits.connections", "--max-connections", "Open connections",
       amount_value(count_from(1, 1'000'000), USHER_AT(server.gateway.connections))},
      {"limits.frame_bytes", "--max-frame-bytes", "A frame from an admin, such as a plan",
       amount_value(size_from(std::uint64_t{4} * kKiB, 128 * kMiB),
                    USHER_AT(server.gateway.frame_bytes))},
      {"limits.request_bytes", "--max-request-bytes", "A frame from any other role",
       amount_value(size_from(kKiB, 128 * kMiB), USHER_AT(server.gateway.request_bytes))},
      {"limits.requests_in_flight", "--max-requests-in-flight",
       "Stop reading a connection that has this many requests unanswered",
       amount_value(count_from(1, 65'536), USHER_AT(server.gateway.requests_in_flight))},
      {"limits.unread_pause_bytes", "--unread-pause-bytes",
       "Stop reading a connection that has this much of its replies unread",
       amount_value(size_from(kKiB), USHER_AT(server.gateway.unread_pause_bytes))},
      {"limits.unread_bytes", "--max-unread-bytes", "Unread replies of one connection",
       amount_value(size_from(std::uint64_t{64} * kKiB), USHER_AT(server.gateway.unread_bytes))},
      {"limits.all_unread_bytes", "--max-all-unread-bytes", "Unread replies of all connections",
       amount_value(size_from(std::uint64_t{64} * kKiB),
                    USHER_AT(server.gateway.all_unread_bytes))},
      {"limits.unread_time", "--unread-time", "How long a client may read none of its replies",
       amount_value(duration_from(kCheck, hours(24)), USHER_AT(server.gateway.unread_time))},
      {"limits.hello_time", "--hello-time", "The time for the TLS handshake and the hello",
       amount_value(duration_from(kCheck, hours(1)), USHER_AT(server.gateway.hello_time))},
      {"limits.large_frame_time", "--large-frame-time", "The time for a frame over 16KiB to arrive",
       amount_value(duration_from(kCheck, hours(1)), USHER_AT(server.gateway.large_frame_time))},
  };
}

}  // namespace

ServeSettings::ServeSettings() {
  server.port = client::parse_address(client::kDefaultAddress)->port;
}

std::span<const SettingRow> settings_table() {
  static const std::vector<SettingRow> table = make_settings_table();
  return table;
}

}  // namespace usher::cli

#undef USHER_AT
