#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command backup_command();

}  // namespace usher::cli
