#pragma once

#include <vector>

#include "api/endpoint.hpp"
#include "cli/command.hpp"

namespace usher::cli {

// The command that runs one row of the operations table, which must outlive it.
Command client_command(const api::Endpoint& endpoint);

// Turns what the user typed into the operation's arguments. It reads the files that they name.
Result<boost::json::object> json_arguments(const api::Endpoint& endpoint,
                                           const Arguments& arguments);

}  // namespace usher::cli
