#include "cli/command.hpp"
#include "cli/commands/backup_command.hpp"
#include "cli/commands/client_commands.hpp"
#include "cli/commands/follow_commands.hpp"
#include "cli/commands/load_command.hpp"
#include "cli/commands/repair_command.hpp"
#include "cli/commands/replay_command.hpp"
#include "cli/commands/serve_command.hpp"
#include "cli/commands/token_command.hpp"
#include "cli/commands/web_command.hpp"
#include "cli/commands/webhooks_command.hpp"
#include "cli/demo/demo_command.hpp"

namespace usher::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands{serve_command(), write_snapshot_command()};
  commands.push_back(web_command());
  commands.push_back(webhooks_command());
  commands.push_back(replay_command());
  commands.push_back(token_command());
  commands.push_back(repair_command());
  commands.push_back(backup_command());
  commands.push_back(load_command());
  commands.push_back(demo_command());
  for (const api::Endpoint* endpoint : api::all_endpoints()) {
    if (!endpoint->words.empty()) commands.push_back(with_following(client_command(*endpoint)));
  }
  return commands;
}

}  // namespace usher::cli
