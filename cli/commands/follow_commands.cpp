// The commands that print as they go, and can follow a server until they are stopped.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <thread>
#include <utility>

#include <boost/json/serialize.hpp>
#include <unistd.h>

#include "api/message_json.hpp"
#include "cli/commands/commands.hpp"
#include "cli/process.hpp"
#include "cli/views/views.hpp"
#include "client/cpp/watched_map.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;

// Short, because only between waits is it noticed that the output's reader has gone.
constexpr Duration kFollowWait = std::chrono::seconds(1);
constexpr Duration kRetryPause{500};
constexpr Duration kDefaultPatience = std::chrono::minutes(10);

struct Printed {
  std::string lines;
  bool is_last = false;
};
// A step that fails must leave all as it was, since it may be tried again.
using FollowStep = std::function<Result<Printed, client::Failure>(client::Client&)>;

bool may_pass(const client::Failure& failure) {
  return client::is_unjudged(failure) || failure.is(msg::Status::busy);
}

CommandResult print_steps(const Arguments& arguments, const FollowStep& step) {
  USHER_TRY_LET(options, client_options(arguments));
  Duration patience = kDefaultPatience;
  USHER_TRY(arguments.read("--retry-for", store(patience)));
  client::Client client(options);
  std::signal(SIGPIPE, SIG_IGN);

  // A server that was never reached is more likely a mistake than a restart.
  bool retries = arguments.has("--retry-for");
  std::optional<client::Deadline> gives_up;
  while (true) {
    const Result<Printed, client::Failure> printed = step(client);
    if (printed) {
      retries |= arguments.has("--follow");
      gives_up.reset();
    } else {
      if (!retries || !may_pass(printed.error())) return printed.error();
      if (!gives_up) {
        gives_up = client::deadline_in(patience);
        std::cerr << "usher: " << printed.error().message << "; trying again for "
                  << format_duration(patience) << '\n';
      }
      if (client::Deadline::clock::now() >= *gives_up) return printed.error();
      std::this_thread::sleep_for(kRetryPause);
    }
    const Result<bool> is_read = write_lines(printed ? std::string_view(printed->lines) : "");
    if (!is_read)
      return CommandResult::failed("output_failed", is_read.error().message, ExitCode::unreachable);
    if (!*is_read || (printed && printed->is_last)) return CommandResult::silent();
  }
}

CommandResult print_events(const Arguments& arguments) {
  const bool follows = arguments.has("--follow");
  std::uint64_t left = UINT64_MAX;
  USHER_TRY(arguments.read("--limit", store(left)));
  if (left == 0) return Error{"--limit: give at least 1"};
  Duration wait = follows ? kFollowWait : Duration(0);
  USHER_TRY(arguments.read("--wait", store(wait)));
  msg::ReadEvents request{.after = arguments.text("--after"),
                          .from_now = arguments.has("--from-now")};
  if (arguments.has("--after") && request.from_now)
    return Error{"give --after or --from-now, not both"};

  return print_steps(arguments, [&](client::Client& client) -> Result<Printed, client::Failure> {
    request.limit = static_cast<std::uint32_t>(std::min<std::uint64_t>(left, UINT32_MAX));
    request.wait_ms = client.longest_wait(wait).count();
    USHER_TRY_LET(page, client.call(request));
    Printed printed;
    api::JsonWriter writer(client);
    for (const msg::Event& event : page.events) {
      printed.lines += json::serialize(writer.object(event));
      printed.lines += '\n';
    }
    if (writer.failure()) return *writer.failure();
    left -= std::min<std::uint64_t>(left, page.events.size());
    printed.is_last = left == 0 || (!follows && !request.from_now && page.behind == 0);
    request = {.after = page.next};
    return printed;
  });
}

CommandResult follow_map(const Arguments& arguments) {
  if (arguments.has("--allocation")) return Error{"an allocation's map cannot be followed"};
  const bool as_json = arguments.has("--json");
  const std::string_view before_drawing = ::isatty(STDOUT_FILENO) != 0 ? "\x1b[H\x1b[2J" : "\n";
  client::WatchedMap shown(arguments.text("SHOWING"), arguments.text("--allocation"));
  return print_steps(arguments, [&](client::Client& client) -> Result<Printed, client::Failure> {
    client::WatchedMap watched = shown;
    USHER_TRY_LET(differs, watched.update(client, kFollowWait));
    Printed printed;
    if (differs) {
      const api::Response map =
          api::seat_map_json(client, watched.map(), as_json ? &watched.changed_seats() : nullptr);
      if (!map) return map.error().failure.value_or(client::Failure::not_done(map.error().message));
      printed.lines = as_json ? json::serialize(*map) + '\n'
                              : std::string(before_drawing) + view("map", *map, client);
    }
    shown = std::move(watched);
    return printed;
  });
}

}  // namespace

Command with_following(Command command) {
  const bool is_events = command.words == "events";
  if (!is_events && command.words != "map") return command;
  const auto server_flags = std::ranges::find(command.flags, "--server", &Flag::name);
  command.flags.insert(server_flags,
                       {{"--follow", "", "Go on printing changes as they come"},
                        {"--retry-for", "DURATION",
                         "How long to try a lost server again when following (default 10m)"}});
  command.run = [is_events, once = std::move(command.run)](const Arguments& arguments) {
    if (arguments.has("--follow"))
      return is_events ? print_events(arguments) : follow_map(arguments);
    return is_events && !arguments.has("--json") ? print_events(arguments) : once(arguments);
  };
  return command;
}

}  // namespace usher::cli
