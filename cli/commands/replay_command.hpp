#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command replay_command();

// A state hash is shown as text, because many JSON readers round 64-bit numbers.
std::string hash_text(std::uint64_t hash);

}  // namespace usher::cli
