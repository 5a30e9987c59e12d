#pragma once

#include <string>

#include "base/result.hpp"
#include "cli/settings/settings_table.hpp"

namespace usher::cli {

// Sets what the TOML file names, and its tokens. An error gives the file and the line. It quotes no
// value, and no key that could be a secret.
Result<void> read_settings_file(const std::string& path, ServeSettings& settings);

}  // namespace usher::cli
