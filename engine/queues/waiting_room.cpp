#include "engine/queues/waiting_room.hpp"

#include <algorithm>

#include "engine/state.hpp"

namespace usher::engine {
namespace {

msg::Event admission_event(const QueueName& queue, const Name& buyer, const Intake& intake) {
  return {.type = EventType::buyer_admitted,
          .queue = msg::EventQueue{.buyer = std::string(buyer),
                                   .showing = std::string(queue.showing),
                                   .venue = std::string(queue.venue),
                                   .group = std::string(queue.group),
                                   .expires_at = to_ms(intake.expires_at)}};
}

}  // namespace

Instant QueueProgress::expiry_of(std::uint32_t place) const {
  if (place < lapsed_end) return {};
  return std::ranges::upper_bound(intakes, place, {}, &Intake::line_end)->expires_at;
}

std::uint32_t QueueProgress::count_admitted(Instant now) const {
  const auto running = std::ranges::upper_bound(intakes, now, {}, &Intake::expires_at);
  return admitted_end() - (running == intakes.begin() ? lapsed_end : std::prev(running)->line_end);
}

bool QueueProgress::is_sound() const {
  return std::ranges::is_sorted(intakes, {}, &Intake::line_end) &&
         std::ranges::is_sorted(intakes, {}, &Intake::expires_at) && lapsed_end <= admitted_end() &&
         admitted_end() <= length && (settled || intakes.empty());
}

Result<void> WaitingRoom::join(std::string_view buyer, std::optional<std::uint32_t> drawn_place) {
  Handle<Member> member = members_.find(bytes_of(buyer));
  if ((member && members_[member].place >= line_.admitted_end()) || line_.length == UINT32_MAX ||
      (drawn_place && (line_.settled || *drawn_place > line_.length))) {
    return Error{"the buyer is already waiting, or the place drawn is out of range"};
  }
  if (member) {
    choosing_.erase(members_[member].place);
  } else {
    member = members_.insert({decltype(Member::buyer)(bytes_of(buyer))});
  }
  members_[member].place = line_.length++;
  waiting_.push_back(member);
  if (!drawn_place) {
    line_.settled = true;
    return {};
  }
  // One step of Fisher and Yates's shuffle, from the inside out.
  std::swap(members_[waiting_[*drawn_place]].place, members_[member].place);
  std::swap(waiting_[*drawn_place], waiting_.back());
  return {};
}

Result<void> WaitingRoom::admit(const Intake& intake, std::string_view chooser, Instant now) {
  std::deque<Intake>& intakes = line_.intakes;
  const std::uint32_t first = line_.admitted_end();
  if (intake.line_end <= first || intake.line_end - first > waiting_.size() ||
      (!chooser.empty() && (intake.line_end != first + 1 || chooser != waiting_behind(0))) ||
      (!intakes.empty() && intake.expires_at < intakes.back().expires_at)) {
    return Error{"those to admit are not the next in line"};
  }
  line_.settled = true;
  waiting_.erase(waiting_.begin(), waiting_.begin() + (intake.line_end - first));
  if (!chooser.empty()) choosing_.insert(first);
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

void WaitingRoom::end_choosing(std::string_view buyer) {
  if (const Member* member = find(buyer)) choosing_.erase(member->place);
}

Result<void> WaitingRoom::restore(std::string_view buyer, std::uint32_t place, bool yet_to_order) {
  const bool waits = place >= line_.admitted_end();
  if (find(buyer) != nullptr || place >= line_.length ||
      (waits && (yet_to_order || place != line_.admitted_end() + waiting_.size()))) {
    return Error{"a buyer in a waiting room is repeated or out of place"};
  }
  const auto member = members_.insert({decltype(Member::buyer)(bytes_of(buyer)), place});
  if (waits) waiting_.push_back(member);
  if (yet_to_order) choosing_.insert(place);
  return {};
}

Result<void> WaitingRoom::check() const {
  std::vector<std::uint32_t> places;
  for (const Handle<Member> member : members_.handles()) places.push_back(members_[member].place);
  std::ranges::sort(places);
  const auto waiting = places.end() - std::ranges::lower_bound(places, line_.admitted_end());
  if (std::ranges::adjacent_find(places) != places.end() || waiting != line_.waiting() ||
      waiting_.size() != line_.waiting()) {
    return Error{"a place in a waiting room has two buyers, or none"};
  }
  return {};
}

Result<void> apply(State& state, Stamp stamp, const QueueJoined& decision) {
  WaitingRoom& room = state.queues.rooms.try_emplace(decision.queue, state.hash_seed).first->second;
  USHER_TRY(room.join(decision.buyer, decision.drawn_place));
  if (!decision.intake) return {};
  return room.admit(*decision.intake, decision.starts_choosing ? decision.buyer.view() : "",
                    stamp.at);
}

std::optional<msg::Event> event_of(const QueueJoined& joined) {
  if (!joined.intake || !joined.starts_choosing) return std::nullopt;
  return admission_event(joined.queue, joined.buyer, *joined.intake);
}

Result<void> apply(State& state, Stamp stamp, const BuyersAdmitted& decision) {
  const auto room = state.queues.rooms.find(decision.queue);
  if (room == state.queues.rooms.end()) return Error{"the waiting room does not exist"};
  return room->second.admit(decision.intake, decision.buyer, stamp.at);
}

std::optional<msg::Event> event_of(const BuyersAdmitted& admitted) {
  if (admitted.buyer.empty()) return std::nullopt;
  return admission_event(admitted.queue, admitted.buyer, admitted.intake);
}

Result<void> apply(State& state, Stamp /*stamp*/, const QueueDropped& decision) {
  if (state.queues.rooms.erase(decision.queue) == 0) {
    return Error{"the waiting room does not exist"};
  }
  return {};
}

}  // namespace usher::engine
