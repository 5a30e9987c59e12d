#pragma once

#include <string>

#include "schemas/messages.hpp"

namespace usher::api {

// CSV that leaves nothing to be inferred. A plan that came from read_plan_file reads back exactly.
std::string export_csv_plan(const msg::ImportPlan& plan);

}  // namespace usher::api
