// The command line's short forms, such as "premium=80" and "A-1,A-2", as the JSON of api/.
#pragma once

#include <string>
#include <vector>

#include "api/parameters.hpp"

namespace usher::cli {

// For a field that is an array or a map, from each use of its flag. Values are left for
// api::check_arguments to judge.
Result<boost::json::value> parse_repeated_flag(const api::Parameter& field,
                                               const std::vector<std::string>& texts);

}  // namespace usher::cli
