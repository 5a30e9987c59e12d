#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text_file.hpp"
#include "bench/load.hpp"
#include "cli/commands/commands.hpp"

namespace usher::cli {
namespace {

Flags load_flags(bench::Shape& to) {
  return with_server_flags({
      {"WORKLOAD",
       "",
       "grant, single, stampede, concert, purchase, launch, expiry, join, queue or crowd",
       {},
       /*required=*/true},
      {"--requests", "N", "How many requests to send", store(to.pace.requests)},
      {"--rate", "N", "Send this many a second, whatever the replies do", store(to.pace.rate)},
      {"--duration", "DURATION", "How long to keep up the rate, or a crowd's sale"},
      {"--connections", "N", "How many connections to use", store(to.pace.connections)},
      {"--in-flight", "N", "The most unanswered requests on each", store(to.pace.in_flight)},
      {"--seats", "N", "The seats in each showing (default 100000)", store(to.seats)},
      {"--policy", "PRESET", "The showings' policy, such as concert (default: no limits)",
       store(to.preset)},
      {"--scripts", "PERCENT", "For queue: how many of the people are scripts (default 5%)"},
      {"--web", "HOST:PORT", "For crowd: where usher web listens (default 127.0.0.1:7480)",
       store_parsed(to.crowd.web,
                    [](std::string_view text) { return client::parse_address(text); })},
      {"--jwt-secret-file", "FILE", "For crowd: the gateway's secret; or set USHER_JWT_SECRET",
       store_parsed(to.crowd.jwt_secret,
                    [](const std::string& path) { return read_text_file(path); })},
      {"--watchers", "N", "For crowd: how many watch the map (default 6000)",
       store(to.crowd.watchers)},
      {"--waiting", "N", "For crowd: how many are in the queue (default 6000)",
       store(to.crowd.waiting)},
      {"--seed", "N", "Picks the seats and buyers (default 1)", store(to.seed)},
  });
}

Result<void> read_load_size(const Arguments& arguments, const bench::Pace& usual,
                            bench::Pace& pace) {
  if (arguments.has("--duration")) {
    if (arguments.has("--requests")) return Error{"give --requests or --duration, not both"};
    if (pace.rate == 0) return Error{"--duration needs a --rate"};
    Duration duration{};
    USHER_TRY(arguments.read("--duration", store(duration)));
    const double requests =
        static_cast<double>(pace.rate) * static_cast<double>(duration.count()) / 1000;
    pace.requests = static_cast<std::uint64_t>(std::min(requests, 1e18));
  } else if (!arguments.has("--requests") && usual.rate != 0) {
    // A workload that has a rate of its own keeps its length at any other rate.
    pace.requests = usual.requests / usual.rate * pace.rate;
  }
  return {};
}

bool runs_until_sold_out(const bench::Workload& workload) { return workload.name == "queue"; }

bool is_crowd(const bench::Workload& workload) { return workload.name == "crowd"; }

Result<bench::Shape> read_crowd_shape(const Arguments& arguments, const bench::Workload& workload) {
  for (const char* flag : {"--requests", "--connections", "--in-flight", "--scripts"}) {
    if (!arguments.has(flag)) continue;
    return Error{fmt::format("crowd takes --watchers, --waiting and --duration, and no {}", flag)};
  }
  bench::Shape shape{.pace = workload.pace};
  if (const char* secret = std::getenv("USHER_JWT_SECRET")) shape.crowd.jwt_secret = secret;
  USHER_TRY(arguments.read(load_flags(shape)));
  USHER_TRY(arguments.read("--duration", store(shape.crowd.duration)));
  shape.crowd.jwt_secret = std::string(trim(shape.crowd.jwt_secret));
  USHER_TRY(bench::check_shape(workload, shape));
  if (arguments.text("--token").empty()) {
    return Error{"crowd reports payments as staff: give an admin's --token, or set USHER_TOKEN"};
  }
  return shape;
}

Result<bench::Shape> read_load_shape(const Arguments& arguments, const bench::Workload& workload) {
  if (is_crowd(workload)) return read_crowd_shape(arguments, workload);
  for (const char* flag : {"--web", "--jwt-secret-file", "--watchers", "--waiting"}) {
    if (arguments.has(flag)) return Error{fmt::format("{} is only for the workload crowd", flag)};
  }
  if (runs_until_sold_out(workload) && arguments.has("--requests")) {
    return Error{"queue runs until it has sold out: give --seats in place of --requests"};
  }
  bench::Shape shape{.pace = workload.pace};
  if (arguments.has("--scripts")) {
    if (!runs_until_sold_out(workload)) return Error{"--scripts is only for the workload queue"};
    const std::string text = arguments.text("--scripts");
    const auto percent = parse_whole_number(text.substr(0, text.size() - 1));
    if (!percent || !text.ends_with('%')) {
      return Error{fmt::format("--scripts takes a whole percentage such as 5%, not '{}'", text)};
    }
    shape.scripts_percent = *percent;
  }
  USHER_TRY(arguments.read(load_flags(shape)));
  USHER_TRY(read_load_size(arguments, workload.pace, shape.pace));
  USHER_TRY(bench::check_shape(workload, shape));
  return shape;
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

// Prints a line a second. A total of 0 is one that is not known.
bench::Observer load_progress(std::string_view phase, std::uint64_t total) {
  return [phase, total, shown_at = std::chrono::nanoseconds(),
          shown = std::uint64_t{0}](const bench::Tally& tally) mutable {
    using std::chrono::floor, std::chrono::seconds;
    if (floor<seconds>(tally.elapsed) == floor<seconds>(shown_at)) return;
    const std::chrono::duration<double> interval = tally.elapsed - shown_at;
    const double rate = static_cast<double>(tally.answered() - shown) / interval.count();
    fmt::print(stderr, "{} {:>3}s {:>4} {:>10} requests/s\n", phase,
               floor<seconds>(tally.elapsed).count(),
               total == 0 ? "" : fmt::format("{}%", 100 * tally.answered() / total),
               with_commas(std::llround(rate)));
    shown_at = tally.elapsed;
    shown = tally.answered();
  };
}

boost::json::object load_fields(const bench::Workload& workload, const bench::Pace& pace,
                                const bench::Tally& tally, const bench::Violations& violations) {
  using enum bench::Action;
  boost::json::object refusals;
  for (const auto& [status, count] : tally.refusals) refusals[msg::name_of(status)] = count;
  boost::json::object fields{
      {"workload", workload.name},
      {"requests", tally.answered()},
      {"seconds", std::chrono::duration<double>(tally.elapsed).count()},
      {"per_second", std::llround(bench::per_second(tally))},
      {"granted", tally.granted},
      {"refused", tally.refused},
      {"refusals", refusals},
      {"mix", boost::json::object{{"lock", tally.sent_as(lock) + tally.sent_as(short_lock)},
                                  {"renew", tally.sent_as(renew)},
                                  {"release", tally.sent_as(release)},
                                  {"checkout", tally.sent_as(checkout)},
                                  {"sell", tally.sent_as(sell)},
                                  {"map", tally.sent_as(seat_map)},
                                  {"join", tally.sent_as(join_queue)},
                                  {"place", tally.sent_as(queue_place)}}},
      {"p50_ms", tally.latency.percentile_ms(0.5)},
      {"p99_ms", tally.latency.percentile_ms(0.99)},
      {"p999_ms", tally.latency.percentile_ms(0.999)},
      {"max_ms", tally.latency.max_ms()},
      {"reconnections", tally.reconnections},
      {"gaps", tally.gaps},
      {"longest_gap_ms", tally.longest_gap.count()},
      {"violations", violations.count},
      {"first_violations", boost::json::array(violations.first.begin(), violations.first.end())}};
  // A crowd has both among its own figures, by kind of request.
  if (is_crowd(workload)) {
    fields.erase("mix");
    fields.erase("refusals");
  }
  if (pace.rate != 0) {
    fields["rate"] = pace.rate;
    fields["rate_held"] = bench::rate_held(tally, pace);
    fields["unsent"] = pace.requests - tally.sent;
    fields["lowest_changing_share"] = bench::lowest_changing_share(tally);
  }
  return fields;
}

std::string load_summary(const bench::Workload& workload, const bench::Pace& pace,
                         const bench::Tally& tally, const bench::Findings& findings,
                         const bench::Violations& violations) {
  std::string text =
      fmt::format("{}: {} requests in {:.2f} s\n", workload.name, with_commas(tally.answered()),
                  std::chrono::duration<double>(tally.elapsed).count());
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("  {:<12}{}\n", label, value);
  };
  for (const auto& [label, value] : findings.first_lines) line(label, value);
  line("per second", with_commas(std::llround(bench::per_second(tally))));
  if (pace.rate != 0) {
    line("rate", fmt::format("{} a second {}", with_commas(pace.rate),
                             bench::rate_held(tally, pace) ? "was held" : "was NOT held"));
    if (tally.sent < pace.requests) line("never sent", with_commas(pace.requests - tally.sent));
    line("changes", fmt::format("at least {:.0f}% of each second's requests",
                                std::floor(100 * bench::lowest_changing_share(tally))));
  }
  line("granted", with_commas(tally.granted));
  line("refused", with_commas(tally.refused));
  for (const auto& [status, count] : tally.refusals) {
    line("", fmt::format("{} {}", with_commas(count), msg::name_of(status)));
  }
  line("latency", fmt::format("p50 {:.2f} ms, p99 {:.2f} ms, p99.9 {:.2f} ms, max {:.2f} ms",
                              tally.latency.percentile_ms(0.5), tally.latency.percentile_ms(0.99),
                              tally.latency.percentile_ms(0.999), tally.latency.max_ms()));
  for (const auto& [label, value] : findings.last_lines) line(label, value);
  if (tally.reconnections != 0) line("reconnected", with_commas(tally.reconnections) + " times");
  if (tally.gaps != 0) {
    line("gaps",
         fmt::format("{} in service, the longest {} ms", tally.gaps, tally.longest_gap.count()));
  }
  line("violations", with_commas(violations.count));
  for (const std::string& violation : violations.first) text += "    " + violation + "\n";
  return text;
}

// Gives a flag that the first Ctrl-C sets. The second ends the process.
const std::atomic<bool>* catch_one_interrupt() {
  static std::atomic<bool> is_interrupted = false;
  std::signal(SIGINT, [](int) {
    is_interrupted = true;
    std::signal(SIGINT, SIG_DFL);
  });
  return &is_interrupted;
}

CommandResult run_load(const Arguments& arguments) {
  USHER_TRY_LET(named, bench::workload_named(arguments.text("WORKLOAD")));
  const bench::Workload& workload = *named;
  USHER_TRY_LET(shape, read_load_shape(arguments, workload));
  USHER_TRY_LET(server, client_options(arguments));

  if (!workload.phases) shape.pace.stop = catch_one_interrupt();
  bench::Load load(server, workload, shape);
  USHER_TRY(load.set_up());
  const bench::Sale& sale = load.log().sale();
  std::uint64_t requests = 0;
  std::string size = "until sold out";
  if (is_crowd(workload)) {
    size = fmt::format("{} watchers and {} in the queue", with_commas(shape.crowd.watchers),
                       with_commas(shape.crowd.waiting));
  } else if (!runs_until_sold_out(workload)) {
    requests = shape.pace.requests;
    size = with_commas(requests) + " requests";
  }
  fmt::print(stderr, "{}: {}; plan {}, {} seats, showings: {}\n", workload.name, size, sale.name(),
             with_commas(shape.seats), sale.showings().size());
  USHER_TRY_LET(tally, load.run(load_progress(workload.name, requests)));
  const std::size_t orders = load.log().entries().size();
  if (orders != 0) fmt::print(stderr, "audit: {} orders and every seat\n", with_commas(orders));
  USHER_TRY_LET(violations, load.audit(load_progress("audit", orders + sale.showings().size())));

  const bench::Findings& findings = load.findings();
  boost::json::object fields = load_fields(workload, shape.pace, tally, violations);
  fields.insert(findings.fields.begin(), findings.fields.end());
  std::string text = load_summary(workload, shape.pace, tally, findings, violations);
  if (violations.count == 0) return CommandResult::done(fields, std::move(text));
  return CommandResult::failed("violations",
                               is_crowd(workload)
                                   ? "a buyer or a health check was let down"
                                   : "the server's state differs from what it confirmed",
                               ExitCode::refused, fields, std::move(text));
}

}  // namespace

Command load_command() {
  return {"load", "Measure a running server, and audit all that it granted", declared(load_flags),
          run_load};
}

}  // namespace usher::cli
