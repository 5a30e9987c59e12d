#include "server/metrics/metrics.hpp"

#include <iterator>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "schemas/cpp/version.hpp"

namespace usher::server {
namespace {

using gateway::RequestCounts;

double in_seconds(std::chrono::duration<double> time) { return time.count(); }

// A page of metrics. Every label value is a name of our own, so none needs escaping.
class MetricsPage {
 public:
  // Begins a metric, to which the samples after it belong.
  void begin(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    fmt::format_to(std::back_inserter(text_), "# HELP usher_{0} {1}\n# TYPE usher_{0} {2}\n", name,
                   help, type);
  }

  // `rest` is what follows the metric's name: a suffix, labels, both or nothing.
  void sample(std::string_view rest, auto value) {
    fmt::format_to(std::back_inserter(text_), "usher_{}{} {}\n", name_, rest, value);
  }

  void gauge(std::string_view name, std::string_view help, auto value) {
    begin(name, "gauge", help);
    sample("", +value);
  }

  // `per_unit` counted values make one of the unit that the name ends in.
  template <const auto& Bounds>
  void histogram(std::string_view name, std::string_view help, const BucketCounts<Bounds>& counts,
                 double per_unit) {
    begin(name, "histogram", help);
    std::uint64_t total = 0;
    for (std::size_t at = 0; at < Bounds.size(); ++at) {
      total += counts.buckets[at].get();
      sample(fmt::format("_bucket{{le=\"{}\"}}", static_cast<double>(Bounds[at]) / per_unit),
             total);
    }
    total += counts.buckets.back().get();
    sample("_bucket{le=\"+Inf\"}", total);
    sample("_sum", counts.sum.get() / per_unit);
    sample("_count", total);
  }

  std::string finish() { return std::move(text_); }

 private:
  std::string text_;
  std::string_view name_;
};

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

void report_requests(MetricsPage& page, const Meters& meters, const RequestCounts& refusals) {
  page.begin("requests_total", "counter", "Requests by operation and by the status of the reply.");
  for (msg::OperationType type = 0; type < msg::kOperationTypes; ++type) {
    for (std::size_t value = 0; value < RequestCounts::kStatuses; ++value) {
      const auto status = static_cast<msg::Status>(value);
      const std::uint64_t count =
          meters.engine.requests.get(type, status) + refusals.get(type, status);
      // Most pairs can never occur.
      if (count == 0 && (status != msg::Status::ok || type == RequestCounts::kNoOperation))
        continue;
      page.sample(fmt::format(R"({{operation="{}",status="{}"}})", operation_label(type),
                              msg::name_of(status)),
                  count);
    }
  }
  page.histogram("request_duration_seconds",
                 "From taking a request until its reply is ready to send, the sync included.",
                 meters.gateway.latency_ns, 1e9);
}

void report_rings(MetricsPage& page, const Pipeline& pipeline) {
  // The later stage is read first, so that the difference is never negative.
  const auto waiting_for = [](const auto& ring, std::size_t stage) {
    const std::uint64_t passed = ring.published(stage);
    return std::min<std::uint64_t>(ring.published(stage - 1) - passed, ring.capacity());
  };
  page.begin("ring_depth", "gauge",
             "Requests waiting for the engine, or batches for a later stage.");
  page.sample(R"({stage="engine"})", waiting_for(pipeline.requests, 1));
  page.sample(R"({stage="journal"})", waiting_for(pipeline.batches, 1));
  page.sample(R"({stage="reply"})", waiting_for(pipeline.batches, 2));
  page.begin("ring_capacity", "gauge", "The most that can wait for each stage.");
  page.sample(R"({stage="engine"})", pipeline.requests.capacity());
  page.sample(R"({stage="journal"})", pipeline.batches.capacity());
  page.sample(R"({stage="reply"})", pipeline.batches.capacity());
}

void report_engine(MetricsPage& page, const EngineMeters& engine) {
  page.gauge("showings", "Showings in memory.", engine.showings.get());
  page.gauge("orders", "Orders in memory, ended ones included.", engine.orders.get());
  page.gauge("refunds_due", "Refunds that are not yet settled.", engine.refunds_due.get());
  page.gauge("expiry_lag_seconds", "How long the most overdue lock has waited to be expired.",
             in_seconds(engine.expiry_lag.get()));
  page.gauge("clock_skew_seconds", "Wall time less engine time.",
             in_seconds(engine.clock_skew.get()));
  page.gauge("leading", "1 on a single server or a leader, and 0 on a standby.",
             engine.leads.get());
  page.gauge("at_capacity", "1 while new orders are refused for want of memory or disk.",
             engine.at_capacity.get());
}

void report_disk(MetricsPage& page, const Pipeline& pipeline, std::chrono::nanoseconds now) {
  const Meters& meters = pipeline.meters;
  page.gauge("sequence", "The last decision that is durable.", pipeline.durable_sequence.load());
  page.histogram("sync_duration_seconds", "Time to write and sync one commit.",
                 meters.journal.sync_ns, 1e9);
  page.histogram("commit_size_bytes", "Bytes of decisions in one commit.",
                 meters.journal.commit_bytes, 1);
  page.gauge("disk_low", "1 while the data folder's disk is nearly full.",
             pipeline.disk_low.load());
  page.gauge("snapshot_sequence", "The last decision in the newest snapshot.",
             pipeline.snapshot_sequence.load());
  page.gauge("snapshot_age_seconds", "Since the last good snapshot began, or else the server.",
             std::max(in_seconds(now - meters.snapshots.last_began.get()), 0.0));
  page.begin("snapshot_failures_total", "counter", "Snapshots that failed.");
  page.sample("", meters.snapshots.failures.get());
}

}  // namespace

Metrics::Metrics(const Pipeline& pipeline, const RequestCounts& refusals,
                 const ServerSettings& settings, const Uuid& store, const Clock& clock)
    : pipeline_(pipeline),
      refusals_(refusals),
      memory_limit_bytes_(settings.memory_limit_bytes),
      connection_limit_(settings.gateway.connections),
      store_(store),
      clock_(clock),
      started_at_(clock.wall()) {}

std::string Metrics::text() const {
  MetricsPage page;
  page.begin("build_info", "gauge", "Always 1. The labels name the release and the data.");
  page.sample(fmt::format(R"({{version="{}",protocol="{}",store="{}"}})", release_version(),
                          kProtocolVersion, to_string(store_)),
              1);
  page.gauge("start_time_seconds", "When the server began to serve, since 1970.",
             in_seconds(started_at_.time_since_epoch()));
  report_requests(page, pipeline_.meters, refusals_);
  page.gauge("connections", "Open client connections.", pipeline_.meters.gateway.connections.get());
  page.gauge("connection_limit", "The most client connections.", connection_limit_);
  report_rings(page, pipeline_);
  report_engine(page, pipeline_.meters.engine);
  report_disk(page, pipeline_, clock_.boot());
  page.gauge("resident_memory_bytes", "Resident memory, without the snapshot process.",
             pipeline_.resident_bytes.load());
  page.gauge("promised_memory_bytes", "Memory in use, with the room kept for sales and refunds.",
             pipeline_.meters.engine.promised_bytes.get());
  page.gauge("memory_limit_bytes", "Promised memory at which new orders are refused; 0 for none.",
             memory_limit_bytes_);
  return page.finish();
}

}  // namespace usher::server
