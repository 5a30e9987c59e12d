// Timers for one thread. The wheel owns no record: cancel a timer before freeing its record.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "engine/containers/slab.hpp"

namespace usher::engine {

// A hashed timing wheel over records that have `Instant deadline` and `Links<T> timer`. Adding and
// cancelling take constant time and allocate nothing per timer. A timer fires once, never early,
// and at most a tick late. Cancel a timer before changing its deadline.
//
// `records[handle]` must give the record. The wheel's position is not durable state: a fresh
// wheel with the same timers fires the same ones.
template <class T>
class TimingWheel {
 public:
  // `slots` is a power of two.
  TimingWheel(Duration tick, std::int64_t slots)
      : tick_ms_(tick.count()), slots_(slots), pages_((slots + kPageSlots - 1) / kPageSlots) {
    USHER_CHECK(std::has_single_bit(static_cast<std::uint64_t>(slots)));
  }

  void add(auto& records, Handle<T> handle) {
    const std::int64_t tick = tick_of(records[handle]);
    Handle<T>& head = tick < cursor_ ? reached_ : slot(tick);
    records[handle].timer = {.previous = {}, .next = head};
    if (head) records[head].timer.previous = handle;
    head = handle;
    ++size_;
  }

  void cancel(auto& records, Handle<T> handle) {
    const Links<T> links = records[handle].timer;
    if (links.previous) {
      records[links.previous].timer.next = links.next;
    } else {
      Handle<T>& head = reached_ == handle ? reached_ : slot(tick_of(records[handle]));
      USHER_CHECK(head == handle);
      head = links.next;
    }
    if (links.next) records[links.next].timer.previous = links.previous;
    --size_;
  }

  // For a time that has gone back. No timer moves: one that was reached too soon is put back when
  // it is looked at.
  void turn_back_to(Instant now) { cursor_ = std::min(cursor_, to_ms(now) / tick_ms_ + 1); }

  // Turns the wheel toward `now` and returns a timer that is due, which the caller must cancel.
  // Each timer looked at costs one of the budget. Returns none when caught up or out of budget.
  Handle<T> next_due(auto& records, Instant now, std::uint32_t& budget) {
    turn_back_to(now);
    while (budget > 0 && (reached_ || reach_next_slot(now))) {
      --budget;
      const Handle<T> handle = reached_;
      if (tick_of(records[handle]) < cursor_) return handle;
      cancel(records, handle);  // It belongs to a later turn.
      add(records, handle);
    }
    return {};
  }

  // If so, no timer is due.
  bool is_caught_up(Instant now) const { return !reached_ && cursor_ > to_ms(now) / tick_ms_; }

  // How far the wheel is behind, to within a tick.
  Duration lag(Instant now) const {
    if (is_caught_up(now) || size_ == 0) return {};
    return std::max(Duration(0), now - instant_from_ms((cursor_ - 1) * tick_ms_));
  }

  // When next_due() may next find something, but no later than `horizon`.
  Instant next_wake(Instant now, Instant horizon) const {
    if (!is_caught_up(now)) return now;
    const std::int64_t tick = next_occupied(cursor_, to_ms(horizon) / tick_ms_);
    return std::min(horizon, instant_from_ms(tick * tick_ms_));
  }

  struct Search {
    Handle<T> found;
    bool gave_up = false;
  };

  // Looks, without turning the wheel, for a due timer that `matches`, among `budget` at most.
  Search find_due(const auto& records, Instant now, std::uint32_t budget, auto&& matches) const {
    const std::int64_t last = to_ms(now) / tick_ms_;
    std::int64_t tick = first_tick_toward(last);
    for (Handle<T> handle = reached_;; handle = head_at(tick++)) {
      for (; handle; handle = records[handle].timer.next) {
        if (budget-- == 0) return {.gave_up = true};
        if (records[handle].deadline <= now && matches(records[handle])) return {handle};
      }
      tick = next_occupied(tick, last);
      if (tick > last) return {};
    }
  }

  std::size_t size() const { return size_; }

 private:
  // Slots are allocated by the page, so that a small state is cheap to make and to turn.
  static constexpr std::int64_t kPageSlots = 1024;
  using Page = std::array<Handle<T>, kPageSlots>;

  std::int64_t tick_of(const T& record) const {
    return (to_ms(record.deadline) + tick_ms_ - 1) / tick_ms_;
  }
  std::int64_t position_of(std::int64_t tick) const { return tick & (slots_ - 1); }

  Handle<T>& slot(std::int64_t tick) {
    std::unique_ptr<Page>& page = pages_[position_of(tick) / kPageSlots];
    if (!page) page = std::make_unique<Page>();
    return (*page)[position_of(tick) % kPageSlots];
  }

  Handle<T> head_at(std::int64_t tick) const {
    return (*pages_[position_of(tick) / kPageSlots])[position_of(tick) % kPageSlots];
  }

  // One turn passes every slot, however long the wheel has stood still.
  std::int64_t first_tick_toward(std::int64_t last) const {
    return std::max(cursor_, last - slots_ + 1);
  }

  // The first tick from `tick` to `last` whose slot holds timers, or one past `last`.
  std::int64_t next_occupied(std::int64_t tick, std::int64_t last) const {
    while (size_ > 0 && tick <= last) {
      if (!pages_[position_of(tick) / kPageSlots]) {
        tick += std::min(kPageSlots, slots_) - position_of(tick) % kPageSlots;
      } else if (head_at(tick)) {
        return tick;
      } else {
        ++tick;
      }
    }
    return last + 1;
  }

  bool reach_next_slot(Instant now) {
    const std::int64_t last = to_ms(now) / tick_ms_;
    if (cursor_ > last) return false;
    cursor_ = next_occupied(first_tick_toward(last), last);
    if (cursor_ > last) return false;
    reached_ = std::exchange(slot(cursor_++), {});
    return true;
  }

  std::int64_t tick_ms_;
  std::int64_t slots_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::int64_t cursor_ = 0;  // the first tick that has not been reached
  Handle<T> reached_;        // timers of reached slots that have not been looked at
  std::size_t size_ = 0;
};

}  // namespace usher::engine
