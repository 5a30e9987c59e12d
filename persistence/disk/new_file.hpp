// Files appear whole or not at all: each is written as a draft, synced, and then given its name.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "persistence/disk/disk.hpp"

namespace usher::persistence {

// Lets `fill` write the file `draft` + ".tmp", then makes it durable as `name`. A failure removes
// the draft if it can.
Result<void> publish_file(Disk& disk, const std::string& draft, const std::string& name,
                          const std::function<Result<void>(File&)>& fill);

Result<void> publish_file(Disk& disk, const std::string& name, ByteView content);

// Whether the name begins as those of a store's files do.
bool has_own_prefix(std::string_view name);

// Whether this is one of our drafts, which a crash may have left behind.
bool is_draft(std::string_view name);

// Removes the drafts whose names begin with `prefix`. Nobody may be writing one of them.
Result<void> remove_drafts(Disk& disk, std::string_view prefix = {});

}  // namespace usher::persistence
