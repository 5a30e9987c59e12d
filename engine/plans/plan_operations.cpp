#include <algorithm>
#include <map>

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

}  // namespace usher::engine
