// Study rooms as text for people. Each takes the JSON result of its command.
#pragma once

#include <string>

#include <boost/json/object.hpp>

#include "cli/views/hall_drawing.hpp"

namespace usher::cli {

// A line for each seat and a column for each slot, in several bands if the terminal is too narrow.
std::string view_room_day(const boost::json::object& day, const Terminal& terminal);

std::string view_created_slots(const boost::json::object& result);

}  // namespace usher::cli
