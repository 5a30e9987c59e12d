#include "web/live/seat_feed.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "api/message_json.hpp"
#include "base/crypto.hpp"
#include "client/cpp/routing/shard_cache.hpp"

namespace usher::web {
namespace {

// Each round costs a write to every watcher, so changes are gathered for this long, or for so
// long a watcher if that is more. However many there are, the writes then take a fraction of a
// core.
constexpr std::chrono::microseconds kRoundTime{100'000};
constexpr std::chrono::microseconds kRoundTimePerWatcher{50};

// The engine answers watchers in rounds of its own, and one of ours should take only one of those.
client::Options asking_all_at_once(client::Options engine) {
  engine.max_in_flight = SeatFeed::kMostShowings;
  return engine;
}

SharedText stream_event(std::string_view name, std::string_view data) {
  return std::make_shared<const std::string>(fmt::format("event: {}\ndata: {}\n\n", name, data));
}

Result<bool, client::Failure> take_update(client::WatchedMap& watched,
                                          client::Client::Outcome outcome) {
  USHER_TRY(outcome);
  auto* update = std::get_if<msg::SeatMapUpdate>(&*outcome);
  if (update == nullptr) return client::Failure::not_done("the answer is of the wrong kind");
  return watched.apply(std::move(*update));
}

SeatEvents last_events(const std::string& showing, client::Failure failure) {
  // Its own words name the engine's address.
  if (failure.kind != client::Failure::Kind::refused)
    failure.message = "the engine does not answer";
  const SharedText problem = problem_event(failure);
  return {showing, problem, problem, /*is_last=*/true};
}

// The counts, and the indexes and states of the seats that changed.
json::object map_change_json(client::Client& client, const client::WatchedMap& watched) {
  const std::vector<std::uint32_t>& seats = watched.changed_seats();
  json::object change = api::JsonWriter(client).object(watched.map());
  change["seats"] = json::array(seats.begin(), seats.end());
  json::array& states = change["to"].emplace_array();
  for (const std::uint32_t seat : seats) {
    states.emplace_back(static_cast<int>(msg::seat_state(watched.map(), seat)));
  }
  return change;
}

SeatEvents events_of(client::Client& client, const client::WatchedMap& watched, bool has_changed,
                     bool is_new, bool wants_whole) {
  // A changed seat takes about 8 bytes, and a seat of the whole map a third of one.
  const msg::SeatMap& map = watched.map();
  const std::size_t changes = watched.changed_seats().size();
  const bool resends = has_changed && (is_new || (changes > 64 && changes * 24 > map.seat_count));
  SeatEvents events{map.showing};
  if (wants_whole || resends)
    events.whole = stream_event("map", json::serialize(packed_map_json(client, map)));
  if (resends) {
    events.change = events.whole;
  } else if (has_changed) {
    events.change = stream_event("change", json::serialize(map_change_json(client, watched)));
  }
  return events;
}

}  // namespace

json::object packed_map_json(client::Client& client, const msg::SeatMap& map) {
  json::object packed = api::JsonWriter(client).object(map);
  packed["states"] = to_base64(text_of(map.states));
  return packed;
}

SharedText problem_event(const HttpReply& problem) {
  return stream_event("problem", *problem.body);
}

SeatFeed::SeatFeed(client::Options engine, std::function<void(SeatEvents)> publish)
    : engine_(asking_all_at_once(std::move(engine))), publish_(std::move(publish)) {}

bool SeatFeed::join(const std::string& showing) {
  const std::scoped_lock lock(mutex_);
  if (wanted_.size() == kMostShowings && !wanted_.contains(showing)) return false;
  Interest& interest = wanted_[showing];
  interest.wants_whole = true;
  if (interest.watchers++ > 0) return true;
  // The route has just asked for the showing, which is remembered unless there is only one shard.
  const std::size_t shard = interest.shard = engine_.atlas->position_of(showing).value_or(0);
  threads_.try_emplace(shard, [this, shard](const std::stop_token& stop) { follow(shard, stop); });
  wake_.notify_all();
  return true;
}

void SeatFeed::leave(const std::string& showing) {
  const std::scoped_lock lock(mutex_);
  const auto found = wanted_.find(showing);
  if (--found->second.watchers == 0) wanted_.erase(found);
}

void SeatFeed::stop() {
  for (auto& [shard, thread] : threads_) thread.request_stop();
  threads_.clear();
}

void SeatFeed::follow(std::size_t shard, const std::stop_token& stop) {
  client::Client client(engine_);
  Maps maps;
  const auto has_work = [&] {
    return std::ranges::any_of(wanted_, [&](const auto& one) { return one.second.shard == shard; });
  };
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    Wanted wanted;
    std::chrono::microseconds for_writes{};
    for (auto& [showing, interest] : wanted_) {
      // The network threads write for all shards.
      for_writes += kRoundTimePerWatcher * interest.watchers;
      if (interest.shard != shard) continue;
      wanted.emplace(showing, interest);
      interest.wants_whole = false;
    }
    const client::Deadline next_round = client::deadline_in(std::max(kRoundTime, for_writes));
    lock.unlock();
    read_round(client, wanted, maps);
    lock.lock();
    wake_.wait_until(lock, stop, next_round, [] { return false; });
  }
}

void SeatFeed::read_round(client::Client& client, const Wanted& wanted, Maps& maps) const {
  std::erase_if(maps, [&](const auto& entry) { return !wanted.contains(entry.first); });
  std::vector<msg::Operation> requests;
  for (const auto& [showing, interest] : wanted) {
    requests.emplace_back(maps.try_emplace(showing, showing).first->second.request({}));
  }
  std::vector<client::Client::Outcome> outcomes = client.call_all(std::move(requests));

  auto outcome = outcomes.begin();
  for (const auto& [showing, interest] : wanted) {
    const bool wants_whole = interest.wants_whole;
    client::WatchedMap& watched = maps.at(showing);
    const std::uint32_t known_plan = watched.map().plan_id;
    const auto changed = take_update(watched, std::move(*outcome++));
    if (!changed) {
      maps.erase(showing);
      publish_(last_events(showing, changed.error()));
    } else if (*changed || wants_whole) {
      publish_(
          events_of(client, watched, *changed, watched.map().plan_id != known_plan, wants_whole));
    }
  }
}

}  // namespace usher::web
