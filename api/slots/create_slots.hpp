#pragma once

#include "api/operation.hpp"

namespace usher::api {

// Adds those of the slots asked for that are missing. It adds none if one would overlap a different
// slot of the room. After a failure halfway, the same arguments add the rest.
Response create_slots(client::Client& client, const Input& input);

}  // namespace usher::api
