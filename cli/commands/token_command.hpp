#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command token_command();

}  // namespace usher::cli
