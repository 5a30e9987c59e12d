#pragma once

#include "cli/command.hpp"

namespace usher::cli {

Command serve_command();

// What the server runs as a child process to take a snapshot. Help does not list it.
Command write_snapshot_command();

}  // namespace usher::cli
