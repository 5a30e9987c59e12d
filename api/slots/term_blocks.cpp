#include "api/slots/term_blocks.hpp"

#include <algorithm>

#include "api/programme/change_runner.hpp"
#include "api/requests.hpp"
#include "api/slots/slot_changes.hpp"

namespace usher::api {
namespace {

using SeatsOfSlots = std::vector<msg::ShowingSeats>;

bool exceeds_one_block_request(const SeatsOfSlots& items) {
  constexpr std::size_t kMostItems = 1000;
  constexpr std::size_t kMostSeats = 20'000;
  std::size_t seats = 0;
  for (const msg::ShowingSeats& item : items) seats += item.seats.size();
  return items.size() > kMostItems || seats > kMostSeats;
}

// One answer for each item.
template <class Op>
Result<std::vector<typename Op::Answer>, Problem> ask_of_each_slot(client::Client& client,
                                                                   const SeatsOfSlots& items) {
  std::vector<msg::Operation> requests;
  requests.reserve(items.size());
  for (const msg::ShowingSeats& item : items) requests.emplace_back(Op{item.showing});
  std::vector<typename Op::Answer> answers;
  for (client::Outcome& outcome : client.call_all(std::move(requests))) {
    USHER_TRY_LET(answer, client::expect<typename Op::Answer>(std::move(outcome)));
    answers.push_back(std::move(answer));
  }
  return answers;
}

// Those of the item's seats whose state is wanted.
std::vector<std::uint32_t> seats_shown_as(const msg::SeatMap& map, const msg::ShowingSeats& item,
                                          bool (*is_wanted)(msg::SeatState)) {
  std::vector<std::uint32_t> seats;
  if (map.plan_id != item.plan_id) return seats;
  std::ranges::copy_if(item.seats, std::back_inserter(seats),
                       [&](std::uint32_t seat) { return is_wanted(msg::seat_state(map, seat)); });
  return seats;
}

// The seats that the change will take out of allocations.
Result<std::vector<msg::MovedSeats>, Problem> find_allocated_seats(client::Client& client,
                                                                   const SeatsOfSlots& items) {
  USHER_TRY_LET(listed, ask_of_each_slot<msg::ListAllocations>(client, items));
  std::vector<msg::MovedSeats> moved;
  for (std::size_t at = 0; at < items.size(); ++at) {
    for (const msg::Allocation& allocation : listed[at].allocations) {
      USHER_TRY_LET(map, client.call(msg::GetSeatMap{.showing = items[at].showing,
                                                     .allocation = allocation.name}));
      auto seats = seats_shown_as(
          map, items[at], [](msg::SeatState state) { return state == msg::SeatState::free; });
      if (seats.empty()) continue;
      moved.push_back({map.showing, map.plan_id, std::move(seats), allocation.name});
    }
  }
  return moved;
}

// `part` is the part of each change that has the seats.
Result<msg::BlockedShowings, Problem> change_seats_in_set(
    client::Client& client, const SeatsOfSlots& items,
    std::optional<msg::ShowingSeats> msg::ShowingChange::* part, bool when_free) {
  USHER_TRY_LET(slots, ask_of_each_slot<msg::GetShowing>(client, items));
  USHER_TRY_LET(moved, find_allocated_seats(client, items));
  std::vector<PlannedChange> changes;
  changes.reserve(items.size());
  for (std::size_t at = 0; at < items.size(); ++at) {
    changes.push_back(planned_for(slots[at], {.when_free = when_free}));
    changes.back().change.*part = items[at];
  }
  USHER_TRY_LET(outcomes, check_changes(client, changes));
  USHER_TRY(make_changes(client, changes));

  const auto maps = ask_of_each_slot<msg::GetSeatMap>(client, items);
  if (!maps) return unfinished("the seats are changed", maps.error());
  msg::BlockedShowings answer{
      .moved = std::move(moved),
      .changed = std::ranges::any_of(outcomes, &msg::ChangeOutcome::changes)};
  for (std::size_t at = 0; at < items.size(); ++at) {
    const msg::SeatMap& map = (*maps)[at];
    answer.showings.push_back({map.showing, map.counts});
    if (part != &msg::ShowingChange::block) continue;
    auto held = seats_shown_as(map, items[at], [](msg::SeatState state) {
      return state == msg::SeatState::locked || state == msg::SeatState::sold;
    });
    if (!held.empty()) answer.when_free.push_back({map.showing, map.plan_id, std::move(held)});
  }
  return answer;
}

}  // namespace

bool needs_change_set(const msg::BlockSeats& request) {
  const bool is_plain = request.allocation.empty() && request.opens_at == 0 &&
                        request.closes_at == 0 && !request.then_public;
  return is_plain && exceeds_one_block_request(request.items);
}

bool needs_change_set(const msg::UnblockSeats& request) {
  return request.allocation.empty() && exceeds_one_block_request(request.items);
}

Result<msg::BlockedShowings, Problem> change_term_seats(client::Client& client,
                                                        const msg::BlockSeats& request) {
  return change_seats_in_set(client, request.items, &msg::ShowingChange::block, request.when_free);
}

Result<msg::BlockedShowings, Problem> change_term_seats(client::Client& client,
                                                        const msg::UnblockSeats& request) {
  return change_seats_in_set(client, request.items, &msg::ShowingChange::unblock, false);
}

}  // namespace usher::api
