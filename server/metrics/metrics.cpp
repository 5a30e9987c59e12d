#include "server/metrics/metrics.hpp"

#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "schemas/cpp/version.hpp"

namespace usher::server {
namespace {

using gateway::RequestCounts;

struct GaugeRow {
  template <class Number>
  GaugeRow(std::string_view key, Number number, std::string_view text, std::string_view label = {})
      : name(key), value(static_cast<double>(number)), help(text), stage(label) {}

  std::string_view name;
  double value;
  // Empty if the row is another stage of the gauge above it.
  std::string_view help;
  std::string_view stage;
};

double in_seconds(std::chrono::duration<double> time) { return time.count(); }

// The later stage is read first, so that the difference is never negative.
std::uint64_t ring_depth(const auto& ring, std::size_t stage) {
  const std::uint64_t passed = ring.published(stage);
  return std::min<std::uint64_t>(ring.published(stage - 1) - passed, ring.capacity());
}

std::vector<GaugeRow> read_gauges(const MetricsReporter& server) {
  const Pipeline& pipeline = server.pipeline;
  const EngineMeters& engine = pipeline.meters.engine;
  const auto snapshot_age = server.clock.boot() - pipeline.meters.snapshots.last_began.get();
  std::vector<GaugeRow> rows{
      {"start_time_seconds", in_seconds(server.started_at.time_since_epoch()),
       "When the server began to serve, since 1970."},
      {"connections", pipeline.meters.gateway.connections.get(), "Open client connections."},
      {"connection_limit", server.connection_limit, "The most client connections."},
      {"ring_depth", ring_depth(pipeline.requests, 1),
       "Requests waiting for the engine, or batches for a later stage.", "engine"},
      {"ring_depth", ring_depth(pipeline.batches, 1), "", "journal"},
      {"ring_depth", ring_depth(pipeline.batches, 2), "", "reply"},
      {"ring_capacity", pipeline.requests.capacity(), "The most that can wait for each stage.",
       "engine"},
      {"ring_capacity", pipeline.batches.capacity(), "", "journal"},
      {"ring_capacity", pipeline.batches.capacity(), "", "reply"},
      {"showings", engine.showings.get(), "Showings in memory."},
      {"orders", engine.orders.get(), "Orders in memory, ended ones included."},
      {"refunds_due", engine.refunds_due.get(), "Refunds that are not yet settled."},
      {"payment_attempts", engine.open_attempts.get(), "Payments that are under way at providers."},
      {"payment_alerts", engine.alerts.get(), "Money matters that need a person."},
      {"expiry_lag_seconds", in_seconds(engine.expiry_lag.get()),
       "How long the most overdue lock has waited to be expired."},
      {"clock_skew_seconds", in_seconds(engine.clock_skew.get()), "Wall time less engine time."},
      {"leading", engine.leads.get(), "1 on a single server or a leader, and 0 on a standby."},
      {"at_capacity", engine.at_capacity.get(),
       "1 while new orders are refused for want of memory or disk."},
      {"sequence", pipeline.durable_sequence.load(), "The last decision that is durable."},
      {"disk_low", pipeline.disk_low.load(), "1 while the data folder's disk is nearly full."},
      {"snapshot_sequence", pipeline.snapshot_sequence.load(),
       "The last decision in the newest snapshot."},
      {"snapshot_age_seconds", std::max(in_seconds(snapshot_age), 0.0),
       "Since the last good snapshot began, or else the server."},
      {"resident_memory_bytes", pipeline.resident_bytes.load(),
       "Resident memory, without the snapshot process."},
      {"promised_memory_bytes", engine.promised_bytes.get(),
       "Memory in use, with the room kept for sales and refunds."},
      {"memory_limit_bytes", pipeline.memory_limit_bytes,
       "Promised memory at which new orders are refused; 0 for none."}};
  if (const Replica* replica = server.replica) {
    rows.emplace_back("etcd_unreachable", !replica->has_quorum,
                      "1 while this engine cannot reach a majority of etcd.");
    rows.emplace_back("etcd_out_of_space", replica->is_out_of_space.load(),
                      "1 while etcd refuses writes with its alarm NOSPACE.");
  }
  return rows;
}

// "GetSeatMap" becomes "get_seat_map", to match the statuses.
std::string operation_label(msg::OperationType type) {
  if (type == RequestCounts::kNoOperation) return "none";
  std::string label;
  for (const char letter : msg::operation_info(type).name) {
    const bool capital = letter >= 'A' && letter <= 'Z';
    if (capital && !label.empty()) label += '_';
    label += capital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return label;
}

std::vector<msg::RequestCount> read_requests(const MetricsReporter& server) {
  std::vector<msg::RequestCount> requests;
  for (msg::OperationType type = 0; type < msg::kOperationTypes; ++type) {
    for (std::size_t value = 0; value < RequestCounts::kStatuses; ++value) {
      const auto status = static_cast<msg::Status>(value);
      const std::uint64_t count = server.pipeline.meters.engine.requests.get(type, status) +
                                  server.gateway_counts.get(type, status);
      // Most pairs can never occur.
      if (count == 0 && (status != msg::Status::ok || type == RequestCounts::kNoOperation))
        continue;
      requests.push_back({operation_label(type), std::string(msg::name_of(status)), count});
    }
  }
  return requests;
}

// Cumulative, and in a unit of `per_unit` counted values. For sizes, that is not the second.
template <const auto& Bounds>
msg::Latency read_histogram(const BucketCounts<Bounds>& counts, double per_unit = 1e9) {
  msg::Latency histogram{.sum_seconds = counts.sum.get() / per_unit};
  for (std::size_t at = 0; at < Bounds.size(); ++at) {
    histogram.count += counts.buckets[at].get();
    histogram.buckets.push_back({static_cast<double>(Bounds[at]) / per_unit, histogram.count});
  }
  histogram.count += counts.buckets.back().get();
  return histogram;
}

std::string metric_heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP usher_{0} {1}\n# TYPE usher_{0} {2}\n", name, help, type);
}

std::string histogram_text(std::string_view name, std::string_view help,
                           const msg::Latency& histogram) {
  std::string text = metric_heading(name, "histogram", help);
  for (const auto& [bound, count] : histogram.buckets) {
    text += fmt::format("usher_{}_bucket{{le=\"{}\"}} {}\n", name, bound, count);
  }
  return text + fmt::format(
                    "usher_{0}_bucket{{le=\"+Inf\"}} {1}\nusher_{0}_sum {2}\nusher_{0}_count {1}\n",
                    name, histogram.count, histogram.sum_seconds);
}

}  // namespace

msg::Metrics MetricsReporter::message() const {
  msg::Metrics metrics{.read_at = to_ms(clock.wall()),
                       .requests = read_requests(*this),
                       .latency = read_histogram(pipeline.meters.gateway.latency_ns),
                       .endpoint_port = endpoint_port};
  for (const msg::RequestCount& row : metrics.requests) metrics.requests_total += row.count;
  for (const GaugeRow& row : read_gauges(*this)) {
    if (row.name == "ring_capacity") continue;
    metrics.gauges.push_back(
        {fmt::format("{}{}{}", row.name, row.stage.empty() ? "" : "_", row.stage), row.value});
  }
  return metrics;
}

// Every label value is a name of our own, so none needs escaping.
std::string MetricsReporter::text() const {
  const Meters& meters = pipeline.meters;
  std::string text =
      metric_heading("build_info", "gauge", "Always 1. The labels name the release and the data.");
  text += fmt::format("usher_build_info{{version=\"{}\",protocol=\"{}\",store=\"{}\"}} 1\n",
                      release_version(), kProtocolVersion, to_string(store));
  for (const GaugeRow& row : read_gauges(*this)) {
    if (!row.help.empty()) text += metric_heading(row.name, "gauge", row.help);
    const std::string label = row.stage.empty() ? "" : fmt::format("{{stage=\"{}\"}}", row.stage);
    text += fmt::format("usher_{}{} {}\n", row.name, label, row.value);
  }
  text += metric_heading("requests_total", "counter",
                         "Requests by operation and by the status of the reply.");
  for (const auto& [operation, status, count] : read_requests(*this)) {
    text += fmt::format("usher_requests_total{{operation=\"{}\",status=\"{}\"}} {}\n", operation,
                        status, count);
  }
  text += metric_heading("snapshot_failures_total", "counter", "Snapshots that failed.");
  text += fmt::format("usher_snapshot_failures_total {}\n", meters.snapshots.failures.get());
  text +=
      histogram_text("request_duration_seconds",
                     "From taking a request until its reply is ready to send, the sync included.",
                     read_histogram(meters.gateway.latency_ns));
  text += histogram_text("sync_duration_seconds", "Time to write and sync one commit.",
                         read_histogram(meters.journal.sync_ns));
  return text + histogram_text("commit_size_bytes", "Bytes of decisions in one commit.",
                               read_histogram(meters.journal.commit_bytes, 1));
}

HealthCheck::HealthCheck(Pipeline& pipeline, const Clock& clock, Duration patience,
                         const Replica* replica)
    : pipeline_(pipeline),
      clock_(clock),
      replica_(replica),
      patience_(patience),
      deadline_(clock.boot() + patience),
      number_(++pipeline.checks_asked),
      batches_(pipeline.batches.published(0)) {}

std::optional<Result<void>> HealthCheck::poll() {
  if (std::string trouble = replica_ ? replica_->etcd_trouble() : ""; !trouble.empty()) {
    return Error{std::move(trouble)};
  }
  const bool late = clock_.boot() >= deadline_;
  if (!made_ && pipeline_.checks_made >= number_) {
    made_ = true;
    batches_ = pipeline_.check_batches;
  }
  const bool replied = pipeline_.batches.published(2) >= batches_;
  if (made_ && replied) return Result<void>();
  if (!late) return std::nullopt;

  // The engine is the last suspect, since it has to wait when a later stage keeps its batches.
  const char* cause = "the engine is stuck: it has taken no work";
  if (pipeline_.batches.published(1) < batches_) {
    cause = "the journal is stuck: the disk has not finished its writes";
  } else if (!replied) {
    cause = "the gateway is stuck: it has not sent the replies that are ready";
  }
  return Error{fmt::format("{} within {}", cause, format_duration(patience_))};
}

}  // namespace usher::server
