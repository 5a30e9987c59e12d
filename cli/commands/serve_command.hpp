#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/settings/settings_table.hpp"

namespace usher::cli {

Command serve_command();

// What the server runs as a child process to take a snapshot. Help does not list it.
Command write_snapshot_command();
// The words that run it as a child of this process, but for the last: the sequence.
std::vector<std::string> snapshot_child_words(const ServeSettings& settings);

}  // namespace usher::cli
