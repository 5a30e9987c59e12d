#pragma once

#include <string>

#include <boost/json/value.hpp>

namespace usher::api {

// The value on one line, as Boost.JSON would write it, but with 550 and 0.63 where that writes
// 5.5E2 and 6.3E-1. A number that is not finite becomes null.
std::string json_text(const boost::json::value& value);
std::string json_text(const boost::json::object& fields);

}  // namespace usher::api
