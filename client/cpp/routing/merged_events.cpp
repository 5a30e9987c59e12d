#include "client/cpp/routing/merged_events.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

#include "base/split.hpp"
#include "client/cpp/routing/shards.hpp"
#include "schemas/cpp/event_cursor.hpp"

namespace usher::client {
namespace {

constexpr std::uint32_t kDefaultEvents = 1000;
constexpr std::uint32_t kMostEvents = 5000;
constexpr Duration kLongestEventWait{30'000};
// A wait goes round the shards, so this is how late each other shard can make an event.
constexpr Duration kWaitPerShard{100};

// By position. A shard that has none is read from its start.
using ShardCursors = std::vector<std::string>;

Result<ShardCursors, Failure> split_event_cursor(Shards& shards, std::string_view after) {
  ShardCursors cursors(shards.count());
  if (after.empty()) return cursors;
  for (const std::string_view part : split(after, '.')) {
    const auto cursor = msg::parse_event_cursor(part);
    if (!cursor)
      return Failure::refused(msg::Status::invalid_request,
                              {"`after` is not a cursor: pass an event's whole `cursor`"});
    const std::vector<msg::Shard>& known = shards.map().shards;
    const auto shard = std::ranges::find_if(
        known, [&](const msg::Shard& one) { return cursor->is_of(one.store); });
    if (shard != known.end()) {
      cursors[shard - known.begin()] = part;
    } else if (shards.finds_more()) {
      return split_event_cursor(shards, after);
    } else {
      return Failure::refused(
          msg::Status::foreign_cursor,
          {fmt::format("the cursor {} comes from none of these shards; one that was "
                       "restored from a backup or repaired is a new store",
                       part)});
    }
  }
  return cursors;
}

std::string join_event_cursor(const ShardCursors& cursors, std::size_t first) {
  std::string text = cursors[first];
  for (std::size_t position = 0; position < cursors.size(); ++position) {
    if (position == first || cursors[position].empty()) continue;
    text.append(text.empty() ? "" : ".").append(cursors[position]);
  }
  return text;
}

Result<msg::EventPage, Failure> read_shard_events(Shards& shards, std::size_t position,
                                                  const msg::ReadEvents& request) {
  auto page = expect<msg::EventPage>(shards.call(position, request));
  if (page || is_unjudged(page.error()) || request.after.empty()) return page;
  Failure failure = page.error();
  failure.message = fmt::format("on shard {}, whose part of the cursor is {}: {}",
                                shards.map().shards[position].name, request.after, failure.message);
  failure.facts.message = failure.message;
  return failure;
}

// Moves the cursors past what it gives.
msg::EventPage interleave_events(std::vector<msg::EventPage>& pages, ShardCursors& cursors,
                                 std::size_t limit) {
  msg::EventPage merged;
  std::vector<std::size_t> taken(pages.size());
  const auto time_at = [&](std::size_t at) { return pages[at].events[taken[at]].decided_at; };
  while (merged.events.size() < limit) {
    std::optional<std::size_t> earliest;
    for (std::size_t at = 0; at < pages.size(); ++at) {
      if (taken[at] == pages[at].events.size()) continue;
      if (!earliest || time_at(at) < time_at(*earliest)) earliest = at;
    }
    if (!earliest) break;
    msg::Event& event =
        merged.events.emplace_back(std::move(pages[*earliest].events[taken[*earliest]++]));
    cursors[*earliest] = event.cursor;
    event.cursor = join_event_cursor(cursors, *earliest);
  }
  for (std::size_t at = 0; at < pages.size(); ++at) {
    const std::size_t left = pages[at].events.size() - taken[at];
    if (left == 0) cursors[at] = pages[at].next;
    merged.behind += pages[at].behind + left;
  }
  merged.next = join_event_cursor(cursors, 0);
  return merged;
}

}  // namespace

Outcome merge_events(Shards& shards, const msg::ReadEvents& request) {
  USHER_TRY_LET(cursors, split_event_cursor(shards, request.after));
  const std::uint32_t limit =
      request.limit == 0 ? kDefaultEvents : std::min(request.limit, kMostEvents);
  const Deadline deadline =
      deadline_in(std::clamp(Duration(request.wait_ms), Duration(0), kLongestEventWait));
  // The first round does not wait, so that an idle shard does not slow the reading of a busy one.
  for (Duration wait{0};; wait = kWaitPerShard) {
    std::vector<msg::EventPage> pages;
    for (std::size_t position = 0; position < cursors.size(); ++position) {
      USHER_TRY_LET(page,
                    read_shard_events(shards, position,
                                      {cursors[position], request.from_now, limit, wait.count()}));
      if (!page.events.empty()) wait = {};
      pages.push_back(std::move(page));
    }
    msg::EventPage merged = interleave_events(pages, cursors, limit);
    if (!merged.events.empty() || merged.behind > 0 || request.from_now ||
        Deadline::clock::now() >= deadline) {
      return msg::Answer(std::move(merged));
    }
  }
}

bool is_event_cursor(std::string_view text) {
  return std::ranges::all_of(split(text, '.'), [](std::string_view part) {
    return msg::parse_event_cursor(part).has_value();
  });
}

std::string_view identity_of(const msg::Event& event) {
  return std::string_view(event.cursor).substr(0, event.cursor.find('.'));
}

}  // namespace usher::client
