#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace usher::cli {

Command web_command();

// The text of the file that the flag names, or else the variable's, without white space at its
// ends. Empty if neither is given. A secret is never an argument, which other users could see.
Result<std::string> read_secret(const Arguments& arguments, std::string_view flag,
                                const char* variable);

}  // namespace usher::cli
