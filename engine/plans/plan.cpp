#include "engine/plans/plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "engine/containers/heap_bytes.hpp"
#include "engine/limits.hpp"
#include "engine/requests/validation.hpp"
#include "engine/state.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::engine {
namespace {

using LabelSet = boost::unordered_flat_set<std::string_view, std::hash<std::string_view>>;

bool is_coordinate(float value) { return std::abs(value) <= 1e9F; }  // false for NaN

const char* seat_problem(const Layout& layout, const PlanSeat& seat) {
  if (!is_label(seat.id, kMaxSeatIdBytes) || seat.id.empty()) {
    return "its id must be 1 to 200 bytes without control characters";
  }
  if (!is_label(seat.section) || !is_label(seat.row) || !is_label(seat.number)) {
    return "its section, row and number must be at most 64 bytes without control characters";
  }
  if (seat.category >= layout.categories.size()) return "its category is unknown";
  if (!msg::is_known(seat.kind)) return "its kind is unknown";
  if (!is_coordinate(seat.x) || !is_coordinate(seat.y)) return "its position is out of range";
  if (seat.joins_next && &seat == &layout.seats.back()) return "it joins a seat after the last";
  return nullptr;
}

Result<void> check_seats(const Layout& layout) {
  LabelSet ids(layout.seats.size());
  for (const PlanSeat& seat : layout.seats) {
    if (const char* problem = seat_problem(layout, seat)) {
      return Error{fmt::format("the seat at index {}: {}", &seat - layout.seats.data(), problem)};
    }
    if (!ids.insert(seat.id).second) return Error{fmt::format("seat {} is listed twice", seat.id)};
  }
  return {};
}

Result<void> check_areas(const Layout& layout) {
  LabelSet names;
  std::uint64_t capacity = layout.seats.size();
  for (const PlanArea& area : layout.areas) {
    if (!is_name(area.name)) return Error{name_rule("an area's name")};
    if (!names.insert(area.name).second) {
      return Error{fmt::format("area {} is listed twice", area.name)};
    }
    if (area.capacity == 0 || area.category >= layout.categories.size()) {
      return Error{fmt::format("area {} needs a capacity and a category", area.name)};
    }
    capacity += area.capacity;
  }
  if (capacity == 0) return Error{"the plan has no seats and no areas"};
  if (capacity > kMaxPlanCapacity) {
    return Error{fmt::format("the plan has {} places; the most is {}", capacity, kMaxPlanCapacity)};
  }
  return {};
}

Result<void> check_filed_layout(Layout layout, const FiledSeats& filed) {
  if (!layout.seats.empty() || filed.categories.empty() ||
      filed.categories.size() > kMaxPlanSeats) {
    return Error{"a filed plan still has its seats, or never had any"};
  }
  // One seat stands for them all.
  layout.seats.push_back({.id = "1", .category = std::ranges::max(filed.categories)});
  return check_layout(layout);
}

}  // namespace

Result<void> check_layout(const Layout& layout) {
  if (layout.seats.size() > kMaxPlanSeats || layout.areas.size() > kMaxPlanAreas ||
      layout.categories.size() > kMaxPlanCategories) {
    return Error{fmt::format("a plan can have at most {} seats, {} areas and {} categories",
                             kMaxPlanSeats, kMaxPlanAreas, kMaxPlanCategories)};
  }
  if (!std::ranges::all_of(layout.categories, is_name)) return Error{name_rule("a category")};
  if (!is_coordinate(layout.focus_x) || !is_coordinate(layout.focus_y)) {
    return Error{"the focus is out of range"};
  }
  USHER_TRY(check_seats(layout));
  USHER_TRY(check_couples(layout));
  return check_areas(layout);
}

msg::Seat describe_seat(const Layout& layout, const PlanSeat& seat) {
  return {seat.id,   seat.section, seat.row, seat.number,    layout.categories[seat.category],
          seat.kind, seat.x,       seat.y,   seat.joins_next};
}

StoredPlan::StoredPlan(PlanId id, const Name& name, Layout layout, const FiledSeats& filed)
    : id_(id),
      name_(name),
      layout_(std::move(layout)),
      seating_(layout_),
      seat_categories_(filed.categories),
      archive_(filed.archive) {
  constexpr std::size_t kSeatingBytes = 8;
  seat_categories_.reserve(layout_.seats.size());
  for (const PlanSeat& seat : layout_.seats) {
    seat_categories_.push_back(seat.category);
    seat_bytes_ += sizeof seat + kSeatingBytes + heap_bytes(seat.id) + heap_bytes(seat.section) +
                   heap_bytes(seat.row) + heap_bytes(seat.number);
  }
}

std::size_t StoredPlan::other_bytes() const {
  constexpr std::size_t kNamedBytes = 128;
  return 2 * sizeof *this + heap_bytes(seat_categories_) +
         (layout_.categories.size() + layout_.areas.size()) * kNamedBytes;
}

const std::string& StoredPlan::label_of(Place place) const {
  // Only the wording of a refusal can ask for it.
  static const std::string kFiledSeat = "of an archived showing";
  if (!place.is_seat()) return layout_.areas[place.index()].name;
  return is_filed() ? kFiledSeat : layout_.seats[place.index()].id;
}

std::optional<Place> StoredPlan::find_area(std::string_view name) const {
  const auto area = std::ranges::find(layout_.areas, name, &PlanArea::name);
  if (area == layout_.areas.end()) return std::nullopt;
  return Place::area(static_cast<std::uint32_t>(area - layout_.areas.begin()));
}

const StoredPlan* Plans::find(PlanId id) const {
  const auto number = static_cast<std::size_t>(id);
  return number >= 1 && number <= plans_.size() ? &plans_[number - 1] : nullptr;
}

const StoredPlan* Plans::find(std::string_view name) const {
  const auto latest = latest_.find(name);
  return latest == latest_.end() ? nullptr : find(latest->second);
}

Result<void> Plans::add(PlanId id, const Name& name, const Layout& layout,
                        const FiledSeats& filed) {
  if (id != next_id()) return Error{"a plan's id is out of order"};
  const bool is_filed = filed.archive != 0;
  USHER_TRY(is_filed ? check_filed_layout(layout, filed) : check_layout(layout));
  const StoredPlan* replaced = find(name);
  const StoredPlan& plan = plans_.emplace_back(id, name, layout, is_filed ? filed : FiledSeats{});
  bytes_ += plan.seat_bytes() + plan.other_bytes();
  latest_[std::string(name.view())] = id;
  if (replaced != nullptr) note_if_unused(*replaced);
  return {};
}

void Plans::use(PlanId id) {
  ++at(id).showings_;
  note_as_needed(at(id));
}

void Plans::release(PlanId id) {
  --at(id).showings_;
  note_if_unused(at(id));
}

std::vector<PlanSeat> Plans::take_seats(PlanId id, Sequence archive) {
  StoredPlan& plan = at(id);
  note_as_needed(plan);
  bytes_ -= std::exchange(plan.seat_bytes_, 0);
  plan.archive_ = archive;
  std::vector<PlanSeat> seats = std::exchange(plan.layout_.seats, {});
  plan.seating_ = Seating(plan.layout_);
  return seats;
}

void Plans::note_if_unused(const StoredPlan& plan) {
  if (plan.showings_ > 0 || plan.seat_bytes() == 0 || find(plan.name()) == &plan) return;
  if (unused_.insert(plan.id()).second) unused_bytes_ += plan.seat_bytes();
}

void Plans::note_as_needed(const StoredPlan& plan) {
  if (unused_.erase(plan.id()) > 0) unused_bytes_ -= plan.seat_bytes();
}

Result<void> apply(State& state, Stamp /*stamp*/, const PlanImported& decision) {
  return state.plans.add(decision.plan_id, decision.name, decision.layout);
}

std::optional<msg::Event> event_of(const PlanImported& imported) {
  const msg::EventPlan plan{.name = std::string(imported.name),
                            .plan_id = static_cast<std::uint32_t>(imported.plan_id),
                            .seat_count = static_cast<std::uint32_t>(imported.layout.seats.size())};
  return msg::Event{.type = EventType::plan_imported, .plan = plan};
}

}  // namespace usher::engine
