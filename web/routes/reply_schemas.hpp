#pragma once

#include <map>
#include <string_view>

#include "web/message.hpp"

namespace usher::web {

// The schema of each command's JSON, by its words.
std::map<std::string_view, json::object> reply_schemas();

}  // namespace usher::web
