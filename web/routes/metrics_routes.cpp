// The engine's Prometheus figures as JSON, for the dashboard.

#include <array>

#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/split.hpp"
#include "web/routes/routes.hpp"

namespace usher::web {
namespace {

constexpr std::size_t kLargestScrapeBytes = std::size_t{1} << 20;

// The endpoint answers one request and closes, so this needs no HTTP library.
Result<std::string> scrape(const client::Address& address) {
  const client::Deadline deadline = client::deadline_in(std::chrono::seconds(3));
  const Result<client::Socket> socket = client::Socket::connect(address, deadline);
  USHER_TRY(socket);
  const std::string request = fmt::format(
      "GET /metrics HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", to_string(address));
  USHER_TRY(socket->write({reinterpret_cast<const std::uint8_t*>(request.data()), request.size()}));
  std::string text;
  std::array<std::uint8_t, 8192> piece{};
  while (text.size() < kLargestScrapeBytes && socket->wait(/*for_writing=*/false, deadline)) {
    const Result<std::size_t> bytes = socket->read(piece);
    if (!bytes && text.starts_with("HTTP/1.1 200")) return text;
    if (!bytes) break;
    text.append(reinterpret_cast<const char*>(piece.data()), *bytes);
  }
  return Error{"it gave no metrics"};
}

// The engine's labels hold neither quotes nor spaces.
std::string_view label_of(std::string_view series, std::string_view label) {
  const std::size_t at = series.find(fmt::format("{}=\"", label));
  return at == std::string_view::npos ? ""
                                      : split(series.substr(at + label.size() + 2), '"').front();
}

json::object metrics_json(std::string_view text) {
  json::array requests;
  json::array buckets;
  json::object latency{{"count", 0}, {"sum_seconds", 0}};
  json::object gauges;
  std::uint64_t total = 0;
  std::string_view gauge;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (line.starts_with("# TYPE usher_") && words.back() == "gauge") gauge = words[2];
    if (words.size() != 2) continue;
    const std::string_view series = words[0];
    const std::optional<std::uint64_t> whole = parse_number<std::uint64_t>(words[1]);
    const json::value value =
        whole ? json::value(*whole) : json::value(parse_number<double>(words[1]).value_or(0));
    if (series.starts_with("usher_requests_total{")) {
      total += whole.value_or(0);
      requests.push_back(json::object{{"operation", label_of(series, "operation")},
                                      {"status", label_of(series, "status")},
                                      {"count", value}});
    } else if (series.starts_with("usher_request_duration_seconds_bucket{")) {
      // "+Inf" is no number to JSON, and its bucket is the count.
      const std::optional<double> bound = parse_number<double>(label_of(series, "le"));
      if (bound) buckets.push_back(json::object{{"le_seconds", *bound}, {"count", value}});
    } else if (series == "usher_request_duration_seconds_count") {
      latency["count"] = value;
    } else if (series == "usher_request_duration_seconds_sum") {
      latency["sum_seconds"] = value;
    } else if (series.starts_with("usher_ring_depth{")) {
      gauges[fmt::format("ring_depth_{}", label_of(series, "stage"))] = value;
    } else if (series == gauge && !gauge.empty()) {
      gauges[series.substr(series.find('_') + 1)] = value;
    }
  }
  latency["buckets"] = std::move(buckets);
  return {{"read_at", format_instant(SystemClock().wall())},
          {"requests_total", total},
          {"requests", std::move(requests)},
          {"latency", std::move(latency)},
          {"gauges", std::move(gauges)}};
}

HttpReply show_metrics(const client::Address& address) {
  const Result<std::string> text = scrape(address);
  if (text) return metrics_json(*text);
  return client::Failure::not_done(
      fmt::format("--metrics {}: {}", to_string(address), text.error().message));
}

}  // namespace

std::vector<HttpRoute> metrics_routes(const WebSettings& settings) {
  if (!settings.metrics) return {};
  return {{api::endpoints::kGetMetrics,
           [address = *settings.metrics](Call&) { return show_metrics(address); }}};
}

}  // namespace usher::web
