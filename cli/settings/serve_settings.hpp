// From the settings file and the flags to what the server runs with.
#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/settings/settings_table.hpp"

namespace usher::cli {

// --config, and a flag for each setting.
std::vector<Flag> serve_flags();

// The settings that the snapshot's process needs, as such flags.
std::vector<std::string> snapshot_arguments(const ServeSettings& settings);

// The defaults, then the file of --config, then the flags. It also loads the certificate. It
// changes nothing on disk.
Result<ServeSettings> read_serve_settings(const Arguments& arguments);

}  // namespace usher::cli
