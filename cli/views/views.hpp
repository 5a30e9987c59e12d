// Results as text for people. Each takes a command's JSON and keeps nothing. For the main thread.
#pragma once

#include <string>
#include <string_view>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "client/cpp/client.hpp"

namespace usher::cli {

// Empty if there is nothing to say. Times are local where the object has a zone.
std::string field_text(const boost::json::object& fields, std::string_view key);

// A line for each object of the list with that name. Columns that would be empty are left out.
std::string table_of(std::string_view list, const boost::json::array& entries,
                     std::string_view indent);

// A line for each field that has a value, and then a table for each list of objects.
std::string view_fields(const boost::json::object& fields);

// The result of the command with these words. Most are shown by view_fields.
std::string view(std::string_view words, boost::json::object result, client::Client& client);

// The facts of a failure.
std::string view_facts(boost::json::object facts, client::Client& client);

}  // namespace usher::cli
