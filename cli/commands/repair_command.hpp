#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command repair_command();

}  // namespace usher::cli
