// From a checked draft to a hall: order, neighbours, positions and focus. No shared state.
#pragma once

#include "api/plans/draft.hpp"

namespace usher::api {

// Puts the seats in their final order, in which every run of neighbours is consecutive. Sets
// joins_next, the positions that are missing, and the focus if there is none. A section must have
// positions for all its seats or for none. docs/plans.md has the rules.
void lay_out(Draft& draft);

}  // namespace usher::api
