#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command load_command();

}  // namespace usher::cli
