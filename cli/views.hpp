// Results as text for people.
#pragma once

#include <string>
#include <string_view>

#include <boost/json/object.hpp>

#include "client/cpp/client.hpp"

namespace usher::cli {

// A line for each field that has a value, and then a table for each list of objects.
std::string view_fields(const boost::json::object& fields);

// The result of the command with these words. Most are shown by view_fields.
std::string view(std::string_view words, boost::json::object result, client::Client& client);

}  // namespace usher::cli
