#include "engine/queues/waiting_room.hpp"

#include <algorithm>

#include "engine/state.hpp"

namespace usher::engine {

Instant Line::expiry_of(std::uint32_t place) const {
  if (place < lapsed_end) return {};
  return std::ranges::upper_bound(intakes, place, {}, &Intake::line_end)->expires_at;
}

std::uint32_t Line::count_admitted(Instant now) const {
  const auto running = std::ranges::upper_bound(intakes, now, {}, &Intake::expires_at);
  return admitted_end() - (running == intakes.begin() ? lapsed_end : std::prev(running)->line_end);
}

bool Line::is_sound() const {
  return std::ranges::is_sorted(intakes, {}, &Intake::line_end) &&
         std::ranges::is_sorted(intakes, {}, &Intake::expires_at) && lapsed_end <= admitted_end() &&
         admitted_end() <= length && (settled || intakes.empty());
}

void WaitingRoom::settle() {
  if (!std::exchange(line_.settled, true)) draw_ = {};
}

Result<void> WaitingRoom::join(std::string_view buyer, std::optional<std::uint32_t> drawn_place) {
  Handle<Member> member = members_.find(bytes_of(buyer));
  if ((member && members_[member].place >= line_.admitted_end()) || line_.length == UINT32_MAX ||
      (drawn_place && (line_.settled || *drawn_place > line_.length))) {
    return Error{"the buyer is already waiting, or the place drawn is out of range"};
  }
  if (!member) member = members_.insert({decltype(Member::buyer)(bytes_of(buyer))});
  members_[member].place = line_.length++;
  if (!drawn_place) {
    settle();
    return {};
  }
  // One step of Fisher and Yates's shuffle, from the inside out.
  draw_.push_back(member);
  std::swap(members_[draw_[*drawn_place]].place, members_[member].place);
  std::swap(draw_[*drawn_place], draw_.back());
  return {};
}

Result<void> WaitingRoom::admit(const Intake& intake, Instant now) {
  std::deque<Intake>& intakes = line_.intakes;
  if (intake.line_end <= line_.admitted_end() || intake.line_end > line_.length ||
      (!intakes.empty() && intake.expires_at < intakes.back().expires_at)) {
    return Error{"those to admit are not the next in line"};
  }
  settle();
  if (!intakes.empty() && intakes.back().expires_at == intake.expires_at) intakes.pop_back();
  // Two go for each that comes, so that no one decision has many to drop.
  for (int left = 2; left > 0 && !intakes.empty() && intakes.front().expires_at <= now; --left) {
    line_.lapsed_end = intakes.front().line_end;
    intakes.pop_front();
  }
  intakes.push_back(intake);
  line_.last_intake_at = now;
  return {};
}

Result<void> WaitingRoom::restore(std::string_view buyer, std::uint32_t place) {
  if (find(buyer) != nullptr || place >= line_.length ||
      (!line_.settled && place != draw_.size())) {
    return Error{"a buyer in a waiting room is repeated or out of place"};
  }
  const auto member = members_.insert({decltype(Member::buyer)(bytes_of(buyer)), place});
  if (!line_.settled) draw_.push_back(member);
  return {};
}

Result<void> WaitingRoom::check() const {
  std::vector<std::uint32_t> places;
  for (const Handle<Member> member : members_.handles()) places.push_back(members_[member].place);
  std::ranges::sort(places);
  const auto waiting = places.end() - std::ranges::lower_bound(places, line_.admitted_end());
  if (std::ranges::adjacent_find(places) != places.end() || waiting != line_.waiting() ||
      draw_.size() != (line_.settled ? 0 : line_.length)) {
    return Error{"a place in a waiting room has two buyers, or none"};
  }
  return {};
}

Result<void> apply(State& state, Stamp stamp, const QueueJoined& decision) {
  WaitingRoom& room = state.queues.rooms.try_emplace(decision.queue, state.hash_seed).first->second;
  USHER_TRY(room.join(decision.buyer, decision.drawn_place));
  return decision.intake ? room.admit(*decision.intake, stamp.at) : Result<void>();
}

Result<void> apply(State& state, Stamp stamp, const BuyersAdmitted& decision) {
  const auto room = state.queues.rooms.find(decision.queue);
  if (room == state.queues.rooms.end()) return Error{"the waiting room does not exist"};
  return room->second.admit(decision.intake, stamp.at);
}

Result<void> apply(State& state, Stamp /*stamp*/, const QueueDropped& decision) {
  if (state.queues.rooms.erase(decision.queue) == 0) {
    return Error{"the waiting room does not exist"};
  }
  return {};
}

}  // namespace usher::engine
