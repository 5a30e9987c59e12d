// Results as text for people.
#pragma once

#include <string>
#include <string_view>

#include <boost/json/object.hpp>

#include "cli/views/field_views.hpp"
#include "client/cpp/client.hpp"

namespace usher::cli {

// The result of the command with these words. Most are shown by view_fields.
std::string view(std::string_view words, boost::json::object result, client::Client& client);

// The facts of a failure.
std::string view_facts(boost::json::object facts, client::Client& client);

}  // namespace usher::cli
