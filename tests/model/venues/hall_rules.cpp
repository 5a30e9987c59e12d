// What a change to a showing must keep clear of: the others in its hall, and the change sets.

#include "tests/model/venues/venues.hpp"

namespace usher::model {
namespace {

Refused held_by_a_set() { return {Status::busy, {.retry_after_ms = 1000}}; }

bool are_too_near(const Showing& one, const Showing& another) {
  const msg::Showing& own = one.details;
  const msg::Showing& other = another.details;
  if (other.name == own.name || other.venue != own.venue || other.hall != own.hall) return false;
  const Time apart = std::max(other.starts_at - own.ends_at, own.starts_at - other.ends_at);
  return std::ranges::any_of(Showings{&one, &another}, [&](const Showing* either) {
    return either->has("turnaround") && apart < either->duration("turnaround");
  });
}

}  // namespace

const SetOfChanges* set_holding(const World& world, const std::string& showing) {
  for (const auto& [id, set] : world.change_sets) {
    if (find_by(set.left, showing, &WaitingChange::showing) != nullptr) return &set;
  }
  return nullptr;
}

void object_to_hold(const World& world, const std::string& showing, Objections& objections) {
  if (set_holding(world, showing) != nullptr) objections.push_back(held_by_a_set());
}

std::vector<std::pair<Refused, msg::Showing>> clashes_of(
    const World& world, const Showing& showing, const std::vector<WaitingChange>& made_first) {
  std::vector<std::pair<Refused, msg::Showing>> clashes;
  for (const Showing& other : world.showings) {
    const WaitingChange* change = find_by(made_first, other.details.name, &WaitingChange::showing);
    const bool is_replaced = change != nullptr && (change->after || change->request.cancel);
    if (!is_replaced && !other.is_cancelled() && are_too_near(showing, other)) {
      clashes.emplace_back(refusal_in(other, Status::hall_clash), other.details);
    }
  }
  for (const WaitingChange& change : made_first) {
    if (!change.after || !are_too_near(showing, *change.after)) continue;
    Refused refused = refusal_in(*change.after, Status::hall_clash);
    if (change.request.add) refused.facts.plan_id = 0;
    clashes.emplace_back(refused, change.after->details);
  }
  for (const auto& [id, set] : world.change_sets) {
    for (const WaitingChange& change : set.left) {
      if (change.after && are_too_near(showing, *change.after) &&
          find_by(made_first, change.showing, &WaitingChange::showing) == nullptr) {
        clashes.emplace_back(held_by_a_set(), msg::Showing{});
      }
    }
  }
  return clashes;
}

void object_to_clashes(const World& world, const Showing& showing, Objections& objections) {
  for (const auto& [refused, other] : clashes_of(world, showing, {})) objections.push_back(refused);
}

Expected expect(World& world, const msg::ListHalls& request, const Call& call) {
  std::map<std::pair<std::string, std::string>, const msg::Showing*> latest;
  for (const Showing& showing : world.showings) {
    if (showing.is_cancelled()) continue;
    const msg::Showing& own = showing.details;
    const msg::Showing*& last = latest[{own.venue, own.hall}];
    if (last == nullptr ||
        std::tie(last->starts_at, last->name) < std::tie(own.starts_at, own.name))
      last = &own;
  }
  std::vector<msg::Hall> all;
  all.reserve(latest.size());
  for (const auto& [names, last] : latest) {
    all.push_back({last->venue, last->hall, last->plan, last->zone, last->currency, last->starts_at,
                   is_slot(*last) ? last->name.substr(0, last->name.find('/')) : ""});
  }
  return first_page(&msg::HallPage::halls, std::move(all), request.limit, call);
}

}  // namespace usher::model
