#pragma once

#include <vector>

#include "cli/arguments.hpp"
#include "client/cpp/options.hpp"

namespace usher::cli {

// Adds --server, --token, --tls, --tls-ca and --timeout, which every command that talks to a server
// takes.
std::vector<Flag> with_server_flags(std::vector<Flag> flags);

// Reads those flags. The result has at least one address.
Result<client::Options> client_options(const Arguments& arguments);

}  // namespace usher::cli
