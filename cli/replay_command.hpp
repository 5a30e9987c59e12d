#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command replay_command();

}  // namespace usher::cli
