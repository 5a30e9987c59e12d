// The commands that print as they go, and can follow a server until they are stopped.
#pragma once

#include "cli/command.hpp"

namespace usher::cli {

// Adds --follow to `events` and `map`, and has `events` print JSON lines. Any other command comes
// back as it was.
Command with_following(Command command);

}  // namespace usher::cli
