#pragma once

#include "cli/command.hpp"

namespace usher::cli {

// `usher webhooks`: posts events and refunds due to a shop, until SIGTERM or SIGINT.
Command webhooks_command();

}  // namespace usher::cli
