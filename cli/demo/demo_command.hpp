#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command demo_command();

}  // namespace usher::cli
