#include "web/routes/shared_replies.hpp"

#include <algorithm>
#include <utility>

namespace usher::web {
namespace {

constexpr std::size_t kMostSharedBytes = std::size_t{48} << 20;
constexpr std::size_t kMostSharedReplies = 1024;

}  // namespace

bool SharedReplies::Made::serves(const ReplyStamp& seen, Time asked_at) const {
  return begun_at >= asked_at || (!seen.version.empty() && seen.version == stamp.version);
}

HttpReply SharedReplies::get(const std::string& key, const ReplyStamp& stamp, Call& call,
                             const RouteHandler& make) {
  std::optional<HttpReply> shared = await_turn(key, stamp, call.settings.engine.timeout);
  if (shared) return *std::move(shared);
  Made made{.stamp = stamp};
  made.reply = call.run_on_worker([&](Call& on_worker) {
    made.begun_at = Time::clock::now();
    HttpReply reply = make(on_worker);
    if (reply.status != 200) return reply;
    return prepared(std::move(reply));
  });
  publish(key, made);
  return std::move(made.reply);
}

std::optional<HttpReply> SharedReplies::await_turn(const std::string& key, const ReplyStamp& stamp,
                                                   Duration patience) {
  const Time asked_at = Time::clock::now();
  while (true) {
    {
      const std::scoped_lock lock(mutex_);
      Entry& entry = entries_[key];
      entry.used_at = asked_at;
      if (entry.made && entry.made->serves(stamp, asked_at)) return entry.made->reply;
      if (!std::exchange(entry.is_being_made, true)) return std::nullopt;
      if (Time::clock::now() > asked_at + patience) {
        return busy("the request waited too long for its turn");
      }
      entry.waiting.push_back(&Fiber::current());
    }
    Fiber::current().suspend();
  }
}

void SharedReplies::publish(const std::string& key, const Made& made) {
  const std::scoped_lock lock(mutex_);
  const auto own = entries_.find(key);
  Entry& entry = own->second;
  for (Fiber* fiber : std::exchange(entry.waiting, {})) fiber->wake();
  bytes_ -= entry.bytes;
  // A failure may be the caller's own, so the next in line tries again.
  if (made.reply.status != 200) {
    entries_.erase(own);
    return;
  }
  const HttpReply& reply = made.reply;
  entry.made = made;
  entry.bytes = key.size() + reply.body->size() + (reply.compressed ? reply.compressed->size() : 0);
  bytes_ += entry.bytes;

  // It still counts as being made, and so stays whatever its size.
  const auto worth = [](const auto& one) {
    return std::pair(one.second.is_being_made, one.second.used_at);
  };
  while (bytes_ > kMostSharedBytes || entries_.size() > kMostSharedReplies) {
    const auto least = std::ranges::min_element(entries_, {}, worth);
    if (least->second.is_being_made) break;
    bytes_ -= least->second.bytes;
    entries_.erase(least);
  }
  entry.is_being_made = false;
}

}  // namespace usher::web
