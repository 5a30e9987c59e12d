#include "cli/command.hpp"

namespace usher::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  return commands;
}

}  // namespace usher::cli
