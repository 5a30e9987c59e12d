#pragma once

#include <string_view>

#include "api/plans/draft.hpp"
#include "base/result.hpp"

namespace usher::api {

// Reads a pretix seating plan from decoded text. An error starts with a line or a JSON path.
Result<Draft> read_pretix_plan(std::string_view text);

}  // namespace usher::api
