// The title, time and place of the showings that an answer names, so that its reader need not ask
// for each.
#pragma once

#include <set>
#include <string>

#include "api/requests.hpp"

namespace usher::api {

using ShowingNames = std::set<std::string>;

// An object whose one member is `showings`.
Response showing_briefs(client::Client& client, const ShowingNames& names);

}  // namespace usher::api
