#include "bench/reply_log.hpp"

#include <algorithm>

namespace usher::bench {

void ReplyLog::prepare(std::size_t orders) {
  const std::size_t used = entries_.size();
  entries_.resize(used + orders);
  entries_.resize(used);
}

Task ReplyLog::begin_lock(Action kind, Pair pair) {
  entries_.push_back({.pair = pair, .sent = ++step_});
  return {kind, static_cast<OrderNumber>(entries_.size() - 1), pair};
}

Task ReplyLog::begin(Action action, OrderNumber order) {
  Entry& entry = entries_[order];
  if (action == Action::release) entry.release_sent = std::min(entry.release_sent, ++step_);
  return {action, order, entry.pair};
}

bool ReplyLog::note(const Task& task, msg::ReplyView reply, bool resent) {
  if (task.action == Action::seat_map) return false;
  ++step_;
  Entry& entry = entries_[task.order];
  const bool is_lock = task.action == Action::lock || task.action == Action::short_lock;
  if (is_lock) {
    entry.answered = step_;
    entry.status = reply.status();
  }
  const bool sets_deadline =
      is_lock || task.action == Action::renew || task.action == Action::checkout;
  if (resent && sets_deadline) entry.deadline_unsure = true;
  if (reply.status() != msg::Status::ok) {
    if (!is_lock) note_refusal(entry, reply.status());
    return false;
  }

  const auto order = answer_in<msg::Order>(reply);
  if (!order || !sale_.matches(*order, task.order, entry.pair)) entry.misdescribed = true;
  if (!order) return false;
  if (is_lock) {
    entry.created_at = entry.expires_at = instant_from_ms(order->created_at());
    if (times_.empty() || times_.back().second < entry.created_at) {
      times_.emplace_back(step_, entry.created_at);
    }
  }
  const Instant deadline = instant_from_ms(order->expires_at());
  const bool changed = is_lock || deadline > entry.expires_at || order->state() != entry.state;
  entry.expires_at = std::max(entry.expires_at, deadline);
  entry.version = order->version();
  entry.state = order->state();
  if (entry.is_unpaid()) {
    entry.deadline_unsure = false;
  } else {
    entry.closed = step_;
  }
  return changed;
}

void ReplyLog::note_refusal(Entry& entry, msg::Status status) const {
  using enum msg::Status;
  if (status == expired || status == unknown_order || status == not_owner ||
      status == wrong_state || status == refund_due) {
    entry.denied = true;
    entry.closed = step_;
  }
}

Instant ReplyLog::earliest_time(Step step) const {
  const auto after = std::partition_point(times_.begin(), times_.end(),
                                          [&](const auto& time) { return time.first < step; });
  return after == times_.begin() ? Instant() : std::prev(after)->second;
}

Instant ReplyLog::latest_time(Step step, Instant end_of_run) const {
  const auto later = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& entry) { return entry.sent <= step; });
  // The end of the run is a bound too, if a loose one, so the search can be cut short.
  const auto last = later + std::min<std::ptrdiff_t>(entries_.end() - later, 1000);
  const auto found = std::find_if(later, last, [](const Entry& entry) { return entry.granted(); });
  return found == last ? end_of_run : found->created_at;
}

}  // namespace usher::bench
