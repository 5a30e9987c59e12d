// Importing and reading plans, and finding their parts by name.

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "engine/plans/plan.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/validation.hpp"

namespace usher::engine {
namespace {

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

Verdict decide(const State& state, const msg::ImportPlan& request, const Context& context) {
  if (!is_name(request.name)) return invalid(name_rule("a plan's name"));
  if (request.seats.size() > context.limits.plan_seats) {
    return over_limit("plan_seats", context.limits.plan_seats,
                      fmt::format("the plan has {} seats; this server takes at most {}",
                                  request.seats.size(), context.limits.plan_seats));
  }
  Layout layout = layout_of(request);
  if (const auto checked = check_layout(layout); !checked) {
    return refuse(Status::invalid_plan, checked.error().message);
  }
  const StoredPlan* current = state.plans.find(request.name);
  if (current != nullptr && current->layout() == layout) return Unchanged{};
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  return PlanImported{state.plans.next_id(), Name(request.name), std::move(layout),
                      Name(context.caller)};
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

Checked<Place> find_area(const StoredPlan& plan, std::string_view typed) {
  if (const std::optional<Place> exact = plan.find_area(typed)) return *exact;
  const auto area = find_respelt(plan, Seating::Part::area, "area", typed, Status::unknown_area);
  USHER_TRY(area);
  if (*area) return Place::area(**area);
  return refuse_unknown(Status::unknown_area, "area", typed);
}

Checked<std::uint32_t> find_category(const StoredPlan& plan, std::string_view typed) {
  const std::vector<std::string>& categories = plan.layout().categories;
  const auto exact = std::ranges::find(categories, typed);
  if (exact != categories.end()) return static_cast<std::uint32_t>(exact - categories.begin());
  const auto category =
      find_respelt(plan, Seating::Part::category, "category", typed, Status::invalid_request);
  USHER_TRY(category);
  if (*category) return **category;
  if (!is_name(typed)) return invalid(name_rule("a category"));
  return invalid(fmt::format("plan {} has no category '{}': it has {}", plan.name().view(), typed,
                             fmt::join(categories, ", ")));
}

Checked<std::uint32_t> find_section(const StoredPlan& plan, std::string_view typed) {
  if (const std::optional<std::uint32_t> exact = plan.seating().find_section(typed)) return *exact;
  const auto section =
      find_respelt(plan, Seating::Part::section, "section", typed, Status::invalid_request);
  USHER_TRY(section);
  // A blank is not the name of the seats that have no section.
  if (*section && plan.seating().find_section("") != *section) return **section;
  return refuse_unknown(Status::invalid_request, "section", typed);
}

}  // namespace usher::engine
