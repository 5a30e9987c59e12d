#include "engine/plans/plan_names.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/requests/validation.hpp"

namespace usher::engine {
namespace {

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
