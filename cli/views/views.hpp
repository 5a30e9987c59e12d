// Results as text for people. Each takes a command's JSON and keeps nothing. For the main thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <boost/json/object.hpp>
#include <boost/json/value.hpp>

#include "cli/views/hall_drawing.hpp"
#include "client/cpp/client.hpp"

namespace usher::cli {

// Empty if there is nothing to say. Times are local where the object has a zone.
std::string field_text(const boost::json::object& fields, std::string_view key);

// A line for each object of the list with that name. Columns that would be empty are left out.
std::string table_of(std::string_view list, const boost::json::array& entries,
                     std::string_view indent);

// A line for each field that has a value, and then a table for each list of objects.
std::string view_fields(const boost::json::object& fields);

Terminal output_terminal();
std::string_view string_at(const boost::json::value& entry, std::string_view key);
void shorten_long_list(boost::json::object& result, std::string_view key);

// Parts of view(). Each leaves the results of other commands alone. With no text, the result is
// shown by view_fields.
std::optional<std::string> view_room(std::string_view words, boost::json::object& result);
std::optional<std::string> view_programme(std::string_view words, boost::json::object& result);
void tidy_history(boost::json::object& order);
void tidy_report(std::string_view words, boost::json::object& result);

// The result of the command with these words. Most are shown by view_fields.
std::string view(std::string_view words, boost::json::object result, client::Client& client);

// The facts of a failure.
std::string view_facts(boost::json::object facts, client::Client& client);

}  // namespace usher::cli
