// A plan in columns, for drawing. See Layout in schemas/commands/gateway.fbs.
#pragma once

#include <vector>

#include "api/endpoint.hpp"

namespace usher::api {

json::object layout_json(const msg::Plan& plan);
json::array areas_json(const std::vector<msg::Area>& areas);

}  // namespace usher::api
