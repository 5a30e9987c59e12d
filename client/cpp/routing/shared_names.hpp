// A voucher's code and a season's name are for the whole chain, but each shard knows only its own.
// A new one is therefore first looked for on all of them. Two shards can still come by one name, at
// the same moment or from single servers' folders, so no request acts on just one of the two.
#pragma once

#include <cstddef>
#include <optional>

#include "client/cpp/routing/shards.hpp"

namespace usher::client {

// Whether it gives a voucher or a season a name that the caller chose.
bool adds_shared_name(const msg::Operation& operation);
// For such a request: the shard that has the name already, and so must judge it. It fails unless
// there is one, or every shard has answered.
Result<std::optional<std::size_t>, Failure> find_name_holder(Shards& shards,
                                                             const msg::Operation& operation);

// Whether it shows or revokes what has such a name.
bool uses_shared_name(const msg::Operation& operation);
// Sends such a request to every shard. A read is refused if several have the name.
Shards::Found call_name_holders(Shards& shards, const msg::Operation& operation);

}  // namespace usher::client
