#include "engine/waitlists/waitlists.hpp"

#include <bit>

#include "engine/containers/heap_bytes.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

Result<StoredShowing*> showing_with_list(State& state, const Name& name) {
  const ShowingHandle showing = state.showings.find(name);
  if (showing && state.showings[showing].waitlist != nullptr) return &state.showings[showing];
  return Error{"the showing has no waiting list"};
}

}  // namespace

msg::WaitlistPlace describe_entry(std::string_view showing, const WaitlistEntry& entry) {
  return {.showing = std::string(showing),
          .buyer = entry.buyer,
          .state = entry.state,
          .quantity = entry.wish.quantity,
          .category = entry.wish.category,
          .area = entry.wish.area,
          .joined_at = to_ms(entry.joined_at),
          .order = entry.order.uuid};
}

const WaitlistEntry* WaitingList::find(std::string_view buyer) const {
  const auto found = by_buyer_.find(buyer);
  return found == by_buyer_.end() ? nullptr : found->second;
}

std::uint64_t WaitingList::count_waiting_before(std::uint32_t place) const {
  std::uint64_t count = std::popcount(waiting_bits_.at(place / 64) & ((1ULL << place % 64) - 1));
  for (std::size_t word = 0; word < place / 64; ++word) count += std::popcount(waiting_bits_[word]);
  return count;
}

void WaitingList::count_in(const WaitlistEntry& entry, bool is_in) {
  counts_.at(static_cast<std::size_t>(entry.state)) += is_in ? 1 : -1;
  if (entry.state != WaitlistState::waiting) return;
  waiting_bits_[entry.place / 64] ^= 1ULL << entry.place % 64;
  const auto alike = waiting_.try_emplace(entry.wish).first;
  if (is_in) {
    alike->second.insert(alike->second.end(), entry.place);
    return;
  }
  alike->second.erase(entry.place);
  if (alike->second.empty()) waiting_.erase(alike);
}

void WaitingList::erase(const WaitlistEntry& entry) {
  count_in(entry, false);
  by_buyer_.erase(entry.buyer);
  entries_.erase(entries_.find(entry.place));
}

std::size_t Waitlists::bytes() const {
  // With its entries in the indexes and a long name.
  constexpr std::size_t kEntryBytes = kNodeBytes<decltype(WaitingList::entries_)> +
                                      kNodeBytes<decltype(WaitingList::by_buyer_)> +
                                      kNodeBytes<std::set<std::uint32_t>> + kMaxNameBytes;
  return entries_ * kEntryBytes + lists_.size() * kNodeBytes<decltype(lists_)>;
}

void Waitlists::look_at(const WaitingList& list, Instant when) const {
  if (list.look_at_ == when) return;
  agenda_.erase({std::exchange(list.look_at_, when), list.showing_});
  if (when != Instant::max()) agenda_.emplace(when, list.showing_);
}

const WaitingList* Waitlists::next_to_look_at(Instant now) const {
  if (agenda_.empty() || agenda_.begin()->first > now) return nullptr;
  return &lists_.at(agenda_.begin()->second);
}

Result<WaitingList*> Waitlists::add(const WaitlistJoined& joined) {
  WaitingList& list = lists_.try_emplace(joined.showing, joined.showing).first->second;
  const WaitlistEntry& entry = joined.entry;
  if (entry.place < list.next_place() || entry.place >= kMaxWaitlistJoins || entry.buyer.empty() ||
      entry.buyer.size() > kMaxNameBytes) {
    return Error{"an entry of a waiting list is out of order or out of range"};
  }
  if (const WaitlistEntry* earlier = list.find(entry.buyer)) {
    list.erase(*earlier);
    --entries_;
  }
  WaitlistEntry& added =
      list.entries_.emplace_hint(list.entries_.end(), entry.place, entry)->second;
  list.by_buyer_.emplace(added.buyer, &added);
  list.waiting_bits_.resize(entry.place / 64 + 1);
  list.count_in(added, true);
  ++entries_;
  stir(&list);
  return &list;
}

bool Waitlists::move_on(WaitingList& list, std::string_view buyer, WaitlistState to,
                        const OrderId& order) {
  const auto found = list.by_buyer_.find(buyer);
  if (found == list.by_buyer_.end()) return false;
  WaitlistEntry& entry = *found->second;
  const bool starts = to == WaitlistState::offered || order.uuid.is_nil();
  if (starts ? entry.state != WaitlistState::waiting : entry.order != order) return false;
  list.count_in(entry, false);
  entry.state = to;
  entry.order = order;
  list.count_in(entry, true);
  return true;
}

bool Waitlists::trim(WaitingList& list, std::uint32_t count) {
  for (; count > 0 && !list.entries_.empty(); --count, --entries_) {
    list.erase(list.entries_.begin()->second);
  }
  if (!list.entries_.empty()) return false;
  look_at(list, Instant::max());
  lists_.erase(lists_.find(list.showing_));
  return true;
}

Result<void> add_waitlist_entry(State& state, const WaitlistJoined& joined) {
  const ShowingHandle showing = state.showings.find(joined.showing);
  if (!showing) return Error{"the showing of a waiting list is unknown"};
  USHER_TRY_LET(list, state.waitlists.add(joined));
  state.showings[showing].waitlist = list;
  return {};
}

Result<void> apply(State& state, Stamp /*stamp*/, const WaitlistJoined& decision) {
  return add_waitlist_entry(state, decision);
}

std::optional<msg::Event> event_of(const WaitlistJoined& joined) {
  return msg::Event{.type = EventType::waitlist_joined,
                    .waitlist = describe_entry(joined.showing, joined.entry)};
}

Result<void> apply(State& state, Stamp /*stamp*/, const WaitlistLeft& decision) {
  USHER_TRY_LET(showing, showing_with_list(state, decision.showing));
  if (state.waitlists.move_on(*showing->waitlist, decision.entry.buyer, WaitlistState::lapsed,
                              {})) {
    return {};
  }
  return Error{"the buyer who leaves a waiting list does not wait"};
}

std::optional<msg::Event> event_of(const WaitlistLeft& left) {
  msg::WaitlistPlace place = describe_entry(left.showing, left.entry);
  place.state = WaitlistState::lapsed;
  return msg::Event{.type = EventType::waitlist_left, .waitlist = std::move(place)};
}

Result<void> apply(State& state, Stamp /*stamp*/, const WaitlistTrimmed& decision) {
  USHER_TRY_LET(showing, showing_with_list(state, decision.showing));
  if (state.waitlists.trim(*showing->waitlist, decision.count)) showing->waitlist = nullptr;
  return {};
}

}  // namespace usher::engine
