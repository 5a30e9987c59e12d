#include "server/feeds/seat_watches.hpp"

#include <algorithm>
#include <cstring>

#include "engine/requests/operations.hpp"

namespace usher::server {
namespace {

// Lists the seats that differ. False once there are more than `most`.
bool list_changes(const Bytes& before, const Bytes& after, std::size_t most,
                  msg::SeatMapUpdate& update) {
  constexpr std::size_t kBlockBytes = 32;
  for (std::size_t block = 0; block < after.size(); block += kBlockBytes) {
    const std::size_t end = std::min(block + kBlockBytes, after.size());
    if (std::memcmp(&before[block], &after[block], end - block) == 0) continue;
    for (std::size_t at = block; at < end; ++at) {
      const unsigned differing = before[at] ^ after[at];
      for (unsigned shift = 0; differing >> shift != 0; shift += 2) {
        if ((differing >> shift & 3) == 0) continue;
        update.changed_seats.push_back(static_cast<std::uint32_t>(4 * at + shift / 2));
        update.changed_states.push_back(after[at] >> shift & 3);
      }
    }
    if (update.changed_seats.size() > most) return false;
  }
  return true;
}

}  // namespace

void SeatWatches::add(const Waiter& waiter, const msg::WatchSeatMap& request,
                      const engine::State& state, Instant now, Batch& batch) {
  const auto [entry, is_new] = channels_.try_emplace({request.showing, request.allocation});
  Channel& channel = entry->second;
  channel.watchers.push_back({waiter, request.epoch == epoch_ ? request.known_version : 0});
  if (is_new && !refresh(entry->first, channel, state, now, batch)) channels_.erase(entry);
}

Instant SeatWatches::step(const engine::State& state, Instant now, Batch& batch) {
  if (channels_.empty()) return kMaxInstant;
  if (!resume_at_ && now < next_round_) return next_round_;

  // In units of about the cost of answering one watcher.
  constexpr std::size_t kWorkPerStep = 8192;
  constexpr std::size_t kWorkPerChannel = 64;
  std::size_t work = 0;
  auto entry = channels_.lower_bound(std::exchange(resume_at_, {}).value_or(Key()));
  while (entry != channels_.end()) {
    if (work >= kWorkPerStep) {
      resume_at_ = entry->first;
      return now;
    }
    Channel& channel = entry->second;
    work += kWorkPerChannel + channel.watchers.size() + channel.states.size() / 16;
    bool stays = now - channel.used_at < kIdleTime;
    if (!channel.watchers.empty()) {
      channel.used_at = now;
      stays = refresh(entry->first, channel, state, now, batch);
      answer(channel, now, batch);
    }
    entry = stays ? std::next(entry) : channels_.erase(entry);
  }
  next_round_ = now + kInterval;
  return next_round_;
}

bool SeatWatches::refresh(const Key& key, Channel& channel, const engine::State& state, Instant now,
                          Batch& batch) {
  msg::SeatMap fresh;
  const engine::Answered answered =
      engine::answer(state, msg::GetSeatMap{key.first, channel.map.version, key.second},
                     now + engine::summarize(state).clock_moved, fresh);
  if (!answered) {
    const engine::Refused& refused = answered.error();
    const Batch::SharedFrame frame = batch.share(encoder_, refused.status, *refused.facts);
    for (const Watcher& watcher : std::exchange(channel.watchers, {})) {
      batch.shared_replies.push_back({watcher.waiter.connection, watcher.waiter.request_id, frame});
      waiters_.leave(watcher.waiter);
    }
    return false;
  }
  if (fresh.version == channel.map.version) return true;
  if (fresh.plan_id == channel.map.plan_id) {
    if (channel.past.size() == kPastMaps) channel.past.pop_front();
    channel.past.push_back({channel.map.version, std::move(channel.states)});
  } else {
    channel.past.clear();
  }
  channel.states = std::exchange(fresh.states, {});
  channel.map = std::move(fresh);
  return true;
}

void SeatWatches::answer(Channel& channel, Instant now, Batch& batch) {
  // By the states that their watchers know, of which there are at most kPastMaps and two.
  std::map<const Bytes*, Batch::SharedFrame> frames;
  const auto known_states = [&](std::uint64_t version) -> const Bytes* {
    if (version == channel.map.version) return &channel.states;
    const auto past =
        std::ranges::find(channel.past.rbegin(), channel.past.rend(), version, &PastMap::version);
    return past == channel.past.rend() ? nullptr : &past->states;
  };
  std::erase_if(channel.watchers, [&](const Watcher& watcher) {
    const Waiter& waiter = watcher.waiter;
    const Bytes* known = known_states(watcher.known_version);
    if (known == &channel.states && !waiters_.is_over(waiter, now)) return false;
    const auto [frame, is_new] = frames.try_emplace(known);
    if (is_new) frame->second = batch.share(encoder_, msg::Status::ok, update_from(channel, known));
    batch.shared_replies.push_back({waiter.connection, waiter.request_id, frame->second});
    waiters_.leave(waiter);
    return true;
  });
  if (channel.watchers.empty()) channel.watchers.shrink_to_fit();
}

msg::SeatMapUpdate SeatWatches::update_from(const Channel& channel, const Bytes* known) const {
  // A change takes five bytes. Past this many, the whole map is clearly the shorter.
  const std::size_t most = 256 + channel.states.size() / 5;
  msg::SeatMapUpdate update{.map = channel.map, .epoch = epoch_};
  if (known != nullptr && list_changes(*known, channel.states, most, update)) return update;
  update = {.map = channel.map, .epoch = epoch_, .whole = true};
  update.map->states = channel.states;
  return update;
}

}  // namespace usher::server
