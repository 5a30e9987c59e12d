#include "engine/plans/plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "engine/access/ownership.hpp"
#include "engine/containers/heap_bytes.hpp"
#include "engine/records/encoding.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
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

constexpr std::size_t kSeatsPerPage = 2048;

// Numbers the categories in the order in which they first appear.
class CategoryNumbers {
 public:
  explicit CategoryNumbers(std::vector<std::string>& categories) : categories_(categories) {}

  std::uint16_t operator()(std::string_view name) {
    if (name.empty()) name = "standard";
    // Past the limit the numbers no longer matter: check_layout will refuse the plan.
    if (categories_.size() > kMaxPlanCategories) return 0;
    const auto [entry, added] = numbers_.try_emplace(name, categories_.size());
    if (added) categories_.emplace_back(name);
    return entry->second;
  }

 private:
  std::vector<std::string>& categories_;
  std::map<std::string_view, std::uint16_t> numbers_;
};

Layout layout_of(const msg::ImportPlan& request) {
  const msg::Point focus = request.focus.value_or(msg::Point{});
  Layout layout{.focus_x = focus.x, .focus_y = focus.y};
  CategoryNumbers number_of(layout.categories);
  layout.seats.reserve(request.seats.size());
  for (const msg::Seat& seat : request.seats) {
    layout.seats.push_back({seat.id, seat.section, seat.row, seat.number, number_of(seat.category),
                            seat.kind, seat.x, seat.y, seat.joins_next});
  }
  for (const msg::Area& area : request.areas) {
    layout.areas.push_back({area.name, number_of(area.category), area.capacity});
  }
  return layout;
}

void describe_plan(const StoredPlan& plan, std::size_t first_seat, std::size_t seats,
                   msg::Plan& out) {
  const Layout& layout = plan.layout();
  out = {.name = std::string(plan.name()),
         .plan_id = static_cast<std::uint32_t>(plan.id()),
         .seat_count = plan.seat_count(),
         .categories = layout.categories,
         .focus = msg::Point{layout.focus_x, layout.focus_y}};
  for (const PlanArea& area : layout.areas) {
    out.areas.push_back({area.name, layout.categories[area.category], area.capacity});
  }
  for (std::size_t at = first_seat; at < std::min(first_seat + seats, layout.seats.size()); ++at) {
    out.seats.push_back(describe_seat(layout, layout.seats[at]));
  }
}

// None if no name is like it.
Checked<std::optional<std::uint32_t>> find_respelt(const StoredPlan& plan, Seating::Part part,
                                                   std::string_view what, std::string_view typed,
                                                   Status if_ambiguous) {
  const NameIndex::NameAt name_at = plan.seating().names_of(part, plan.layout());
  const std::vector<std::uint32_t> found = plan.seating().index_of(part).find(typed, name_at);
  if (found.empty()) return std::optional<std::uint32_t>();
  if (found.size() == 1) return std::optional(found.front());
  std::vector<std::string> names(found.size());
  std::ranges::transform(found, names.begin(), name_at);
  return refuse(if_ambiguous, fmt::format("that {} could be '{}': give one as it is spelt here",
                                          what, fmt::join(names, "' or '")));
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

IndexedLayout::IndexedLayout(Layout checked, const FiledSeats& filed)
    : layout(std::move(checked)), seating(layout), seat_categories(filed.categories) {
  constexpr std::size_t kSeatingBytes = 8;
  seat_categories.reserve(layout.seats.size());
  for (const PlanSeat& seat : layout.seats) {
    seat_categories.push_back(seat.category);
    seat_bytes += sizeof seat + kSeatingBytes + heap_bytes(seat.id) + heap_bytes(seat.section) +
                  heap_bytes(seat.row) + heap_bytes(seat.number);
  }
}

std::shared_ptr<const PreparedPlan> prepare_plan(const msg::ImportPlan& request,
                                                 const EngineLimits& limits) {
  auto plan = std::make_shared<PreparedPlan>();
  if (request.seats.size() > limits.plan_seats) {
    plan->refusal = over_limit("plan_seats", limits.plan_seats,
                               fmt::format("the plan has {} seats; this server takes at most {}",
                                           request.seats.size(), limits.plan_seats));
    return plan;
  }
  Layout layout = layout_of(request);
  if (const auto checked = check_layout(layout); !checked) {
    plan->refusal = refuse(Status::invalid_plan, checked.error().message);
    return plan;
  }
  Writer(plan->encoded).write(layout);
  plan->indexed = std::make_shared<IndexedLayout>(std::move(layout));
  return plan;
}

std::size_t StoredPlan::other_bytes() const {
  constexpr std::size_t kNamedBytes = 128;
  return 2 * (sizeof *this + sizeof *indexed_) + heap_bytes(indexed_->seat_categories) +
         (layout().categories.size() + layout().areas.size()) * kNamedBytes +
         venues_.size() * sizeof(Name);
}

const std::string& StoredPlan::label_of(Place place) const {
  // Only the wording of a refusal can ask for it.
  static const std::string kFiledSeat = "of an archived showing";
  if (!place.is_seat()) return layout().areas[place.index()].name;
  return is_filed() ? kFiledSeat : layout().seats[place.index()].id;
}

std::optional<Place> StoredPlan::find_area(std::string_view name) const {
  const std::vector<PlanArea>& areas = layout().areas;
  const auto area = std::ranges::find(areas, name, &PlanArea::name);
  if (area == areas.end()) return std::nullopt;
  return Place::area(static_cast<std::uint32_t>(area - areas.begin()));
}

const StoredPlan* Plans::find(PlanId id) const {
  const auto number = static_cast<std::size_t>(id);
  return number >= 1 && number <= plans_.size() ? &plans_[number - 1] : nullptr;
}

const StoredPlan* Plans::find(std::string_view name) const {
  const auto latest = latest_.find(name);
  return latest == latest_.end() ? nullptr : find(latest->second);
}

Result<void> Plans::add(PlanId id, const Name& name, Layout layout, std::vector<Name> venues,
                        const FiledSeats& filed) {
  const bool is_filed = filed.archive != 0;
  USHER_TRY(is_filed ? check_filed_layout(layout, filed) : check_layout(layout));
  return add(id, name,
             std::make_shared<IndexedLayout>(std::move(layout), is_filed ? filed : FiledSeats{}),
             std::move(venues), filed.archive);
}

Result<void> Plans::add(PlanId id, const Name& name, std::shared_ptr<IndexedLayout> indexed,
                        std::vector<Name> venues, Sequence archive) {
  if (id != next_id()) return Error{"a plan's id is out of order"};
  const StoredPlan* replaced = find(name);
  const StoredPlan& plan =
      plans_.emplace_back(id, name, std::move(indexed), std::move(venues), archive);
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
  bytes_ -= std::exchange(plan.indexed_->seat_bytes, 0);
  plan.archive_ = archive;
  std::vector<PlanSeat> seats = std::exchange(plan.indexed_->layout.seats, {});
  plan.indexed_->seating = Seating(plan.layout());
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
  return decision.prepared
             ? state.plans.add(decision.plan_id, decision.name, decision.prepared->indexed,
                               decision.venues)
             : state.plans.add(decision.plan_id, decision.name, decision.layout, decision.venues);
}

void write_import(Writer& writer, const PlanImported& decision) {
  writer.write(kFieldCount<PlanImported>);
  for_each_field(decision, [&]<class Field>(const char*, const Field& field) {
    if (std::is_same_v<Field, Layout> && decision.prepared) {
      writer.write_bytes(decision.prepared->encoded);
    } else {
      writer.write(field);
    }
  });
}

std::optional<msg::Event> event_of(const PlanImported& imported) {
  const msg::EventPlan plan{.name = std::string(imported.name),
                            .plan_id = static_cast<std::uint32_t>(imported.plan_id),
                            .seat_count = static_cast<std::uint32_t>(imported.layout.seats.size())};
  return msg::Event{.type = EventType::plan_imported, .plan = plan};
}

Verdict decide(const State& state, const msg::ImportPlan& request, const Context& context) {
  if (!is_name(request.name)) return invalid(name_rule("a plan's name"));
  std::shared_ptr<const PreparedPlan> prepared = context.prepared_plan != nullptr
                                                     ? context.prepared_plan->shared_from_this()
                                                     : prepare_plan(request, context.limits);
  if (prepared->refusal) return *prepared->refusal;
  const StoredPlan* current = state.plans.find(request.name);
  if (current != nullptr && current->layout() == prepared->indexed->layout) return Unchanged{};
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  return PlanImported{.plan_id = state.plans.next_id(),
                      .name = Name(request.name),
                      .by = Name(context.caller),
                      .venues = stored_venues(context.venues),
                      .prepared = std::move(prepared)};
}

Answered answer(const State& state, const msg::ImportPlan& request, Instant /*now*/,
                msg::Plan& out) {
  describe_plan(*state.plans.find(request.name), 0, 0, out);
  return {};
}

Answered answer(const State& state, const msg::GetPlan& request, Instant /*now*/, msg::Plan& out) {
  const bool by_id = request.plan_id != 0;
  const StoredPlan* plan = by_id ? state.plans.find(static_cast<PlanId>(request.plan_id))
                                 : state.plans.find(request.name);
  if (plan == nullptr) {
    return refuse_unknown(Status::unknown_plan, "plan",
                          by_id ? std::to_string(request.plan_id) : request.name);
  }
  describe_plan(*plan, request.first_seat, kSeatsPerPage, out);
  return {};
}

Answered answer(const State& state, const msg::ListPlans& request, Instant /*now*/,
                msg::VenueScope venues, msg::PlanPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  const auto has_own = [&](const std::vector<Name>& names) {
    return std::ranges::any_of(names, [&](const Name& venue) { return venues.has(venue); });
  };
  out = {};
  PageBudget budget(request.limit);
  const auto& latest = state.plans.latest();
  for (auto at = latest.lower_bound(cursor.showing.view()); at != latest.end(); ++at) {
    const StoredPlan& plan = *state.plans.find(at->second);
    if (!plan.venues().empty() && !has_own(plan.venues()) &&
        !has_own(state.showings.index().by_venue().users_of_plan(plan.name()))) {
      continue;
    }
    if (budget.is_spent()) {
      out.next = format_cursor({.showing = plan.name()});
      break;
    }
    budget.add_result(plan.layout().categories.size() + plan.layout().areas.size());
    describe_plan(plan, 0, 0, out.plans.emplace_back());
  }
  return {};
}

Checked<Place> find_area(const StoredPlan& plan, std::string_view typed) {
  if (const std::optional<Place> exact = plan.find_area(typed)) return *exact;
  USHER_TRY_LET(area, find_respelt(plan, Seating::Part::area, "area", typed, Status::unknown_area));
  if (area) return Place::area(*area);
  return refuse_unknown(Status::unknown_area, "area", typed);
}

Checked<std::uint32_t> find_category(const StoredPlan& plan, std::string_view typed) {
  const std::vector<std::string>& categories = plan.layout().categories;
  const auto exact = std::ranges::find(categories, typed);
  if (exact != categories.end()) return static_cast<std::uint32_t>(exact - categories.begin());
  USHER_TRY_LET(category, find_respelt(plan, Seating::Part::category, "category", typed,
                                       Status::invalid_request));
  if (category) return *category;
  if (!is_name(typed)) return invalid(name_rule("a category"));
  return invalid(fmt::format("plan {} has no category '{}': it has {}", plan.name().view(), typed,
                             fmt::join(categories, ", ")));
}

Checked<std::uint32_t> find_section(const StoredPlan& plan, std::string_view typed) {
  if (const std::optional<std::uint32_t> exact = plan.seating().find_section(typed)) return *exact;
  USHER_TRY_LET(section, find_respelt(plan, Seating::Part::section, "section", typed,
                                      Status::invalid_request));
  // A blank is not the name of the seats that have no section.
  if (section && plan.seating().find_section("") != section) return *section;
  return refuse_unknown(Status::invalid_request, "section", typed);
}

}  // namespace usher::engine
