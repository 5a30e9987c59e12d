// The commands of `usher`. Each value owns all that it needs, and runs on the main thread.
#pragma once

#include "api/endpoint.hpp"
#include "cli/command.hpp"

namespace usher::cli {

Command serve_command();
// What the server runs as a child process to take a snapshot. Help does not list it.
Command write_snapshot_command();
Command web_command();
Command webhooks_command();
Command webhooks_list_command();
Command webhooks_resend_command();
Command payments_command();
Command replay_command();
Command token_command();
Command repair_command();
Command backup_command();
Command load_command();
Command demo_command();
Command stand_in_command();

// The command that runs an endpoint, which must outlive it.
Command client_command(const api::Endpoint& endpoint);
// Turns what the user typed into the endpoint's arguments. It reads the files that they name.
Result<boost::json::object> json_arguments(const api::Endpoint& endpoint,
                                           const Arguments& arguments);
// Adds --follow to `events` and `map`, and has `events` print JSON lines. Any other command comes
// back as it was.
Command with_following(Command command);

}  // namespace usher::cli
