// Finds the parts of a plan by the names that people type. The stored spelling wins, and a name
// that could be two is refused with the candidates.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/plans/plan.hpp"
#include "engine/requests/refusals.hpp"

namespace usher::engine {

Checked<Place> find_area(const StoredPlan& plan, std::string_view typed);
// An index into Layout::categories.
Checked<std::uint32_t> find_category(const StoredPlan& plan, std::string_view typed);
// As Seating::find_section.
Checked<std::uint32_t> find_section(const StoredPlan& plan, std::string_view typed);

}  // namespace usher::engine
