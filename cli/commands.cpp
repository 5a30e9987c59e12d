#include "cli/backup_command.hpp"
#include "cli/client_commands.hpp"
#include "cli/command.hpp"
#include "cli/demo_command.hpp"
#include "cli/follow_commands.hpp"
#include "cli/load_command.hpp"
#include "cli/repair_command.hpp"
#include "cli/replay_command.hpp"
#include "cli/serve_command.hpp"
#include "cli/token_command.hpp"
#include "cli/web_command.hpp"
#include "cli/webhooks_command.hpp"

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
