#include "cli/commands/load_command.hpp"

#include <atomic>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdio>

#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "bench/load.hpp"
#include "cli/commands/load_queue_report.hpp"
#include "cli/server_flags.hpp"

namespace usher::cli {
namespace {

Result<std::uint64_t> read_load_size(const Arguments& arguments, const bench::Pace& usual,
                                     std::uint64_t rate) {
  if (!arguments.has("--duration")) {
    // A workload that has a rate of its own keeps its length at any other rate.
    return arguments.number("--requests",
                            usual.rate == 0 ? usual.requests : usual.requests / usual.rate * rate);
  }
  if (arguments.has("--requests")) return Error{"give --requests or --duration, not both"};
  if (rate == 0) return Error{"--duration needs a --rate"};
  const Result<Duration> duration = arguments.duration("--duration", {});
  USHER_TRY(duration);
  const double requests = static_cast<double>(rate) * static_cast<double>(duration->count()) / 1000;
  return static_cast<std::uint64_t>(std::min(requests, 1e18));
}

// A crowd sends as many requests as it takes to sell out.
bool is_crowd(const bench::Workload& workload) { return workload.name == "queue"; }

Result<void> read_scripts_percent(const Arguments& arguments, const bench::Workload& workload,
                                  std::uint64_t& percent) {
  if (!arguments.has("--scripts")) return {};
  if (!is_crowd(workload)) return Error{"--scripts is only for the workload queue"};
  const std::string text = arguments.text("--scripts");
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), percent);
  if (error == std::errc() && std::string_view(rest) == "%") return {};
  return Error{fmt::format("--scripts takes a whole percentage such as 5%, not '{}'", text)};
}

Result<bench::Shape> read_load_shape(const Arguments& arguments, const bench::Workload& workload) {
  if (is_crowd(workload) && arguments.has("--requests")) {
    return Error{"queue runs until it has sold out: give --seats in place of --requests"};
  }
  bench::Shape shape{.pace = workload.pace, .preset = arguments.text("--policy")};
  USHER_TRY(read_scripts_percent(arguments, workload, shape.scripts_percent));
  for (const auto& [flag, value] : {std::pair{"--rate", &shape.pace.rate},
                                    {"--connections", &shape.pace.connections},
                                    {"--in-flight", &shape.pace.in_flight},
                                    {"--seats", &shape.seats},
                                    {"--seed", &shape.seed}}) {
    const Result<std::uint64_t> number = arguments.number(flag, *value);
    USHER_TRY(number);
    *value = *number;
  }
  const Result<std::uint64_t> requests = read_load_size(arguments, workload.pace, shape.pace.rate);
  USHER_TRY(requests);
  shape.pace.requests = *requests;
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
  if (pace.rate != 0) {
    fields["rate"] = pace.rate;
    fields["rate_held"] = bench::rate_held(tally, pace);
    fields["unsent"] = pace.requests - tally.sent;
    fields["lowest_changing_share"] = bench::lowest_changing_share(tally);
  }
  if (const auto& expiry = tally.expiry) {
    fields["expired"] = expiry->locks;
    fields["deadline_spread_ms"] = expiry->spread.count();
    fields["expiry_ms"] = expiry->took ? boost::json::value(expiry->took->count()) : nullptr;
  }
  add_queue_fields(tally, fields);
  return fields;
}

std::string load_summary(const bench::Workload& workload, const bench::Pace& pace,
                         const bench::Tally& tally, const bench::Violations& violations) {
  std::string text =
      fmt::format("{}: {} requests in {:.2f} s\n", workload.name, with_commas(tally.answered()),
                  std::chrono::duration<double>(tally.elapsed).count());
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("  {:<12}{}\n", label, value);
  };
  if (const auto& expiry = tally.expiry) {
    line("meanwhile",
         fmt::format("{} locks, due within {} ms of each other, {}", with_commas(expiry->locks),
                     expiry->spread.count(),
                     expiry->took ? fmt::format("expired in {} ms", expiry->took->count())
                                  : "did NOT all expire"));
  }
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
  for (const auto& [label, value] : queue_lines(tally)) line(label, value);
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
  const auto named = bench::workload_named(arguments.text("WORKLOAD"));
  USHER_TRY(named);
  const bench::Workload& workload = **named;
  Result<bench::Shape> shape = read_load_shape(arguments, workload);
  USHER_TRY(shape);
  const Result<client::Options> server = client_options(arguments);
  USHER_TRY(server);

  if (!workload.phases) shape->pace.stop = catch_one_interrupt();
  bench::Load load(*server, workload, *shape);
  USHER_TRY(load.set_up());
  const bench::Sale& sale = load.ledger().sale();
  const std::uint64_t requests = is_crowd(workload) ? 0 : shape->pace.requests;
  fmt::print(stderr, "{}: {}; plan {}, {} seats, showings: {}\n", workload.name,
             requests == 0 ? "until sold out" : with_commas(requests) + " requests", sale.name(),
             with_commas(shape->seats), sale.showings().size());
  const auto tally = load.run(load_progress(workload.name, requests));
  USHER_TRY(tally);
  const std::size_t orders = load.ledger().entries().size();
  if (orders != 0) fmt::print(stderr, "audit: {} orders and every seat\n", with_commas(orders));
  const auto violations = load.audit(load_progress("audit", orders + sale.showings().size()));
  USHER_TRY(violations);

  const boost::json::object fields = load_fields(workload, shape->pace, *tally, *violations);
  std::string text = load_summary(workload, shape->pace, *tally, *violations);
  if (violations->count == 0) return CommandResult::done(fields, std::move(text));
  return CommandResult::failed("violations", "the server's state differs from what it confirmed",
                               ExitCode::refused, fields, std::move(text));
}

}  // namespace

Command load_command() {
  return {
      "load", "Measure a running server, and audit all that it granted",
      with_server_flags({
          {"WORKLOAD", "", "grant, single, stampede, launch, expiry, join or queue", true},
          {"--requests", "N", "How many requests to send"},
          {"--rate", "N", "Send this many a second, whatever the replies do"},
          {"--duration", "DURATION", "How long to keep up the rate"},
          {"--connections", "N", "How many connections to use"},
          {"--in-flight", "N", "The most unanswered requests on each"},
          {"--seats", "N", "The seats in each showing (default 100000)"},
          {"--policy", "PRESET", "The showings' policy, such as concert (default: no limits)"},
          {"--scripts", "PERCENT", "For queue: how many of the people are scripts (default 5%)"},
          {"--seed", "N", "Picks the seats and buyers (default 1)"},
      }),
      run_load};
}

}  // namespace usher::cli
