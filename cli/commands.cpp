#include "cli/command.hpp"
#include "cli/load_command.hpp"

namespace usher::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(load_command());
  return commands;
}

}  // namespace usher::cli
