#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/outcome.hpp"

namespace usher::cli {

// One command of the executable. Each takes --json and --help without declaring them. A command
// prints only progress and warnings itself, to stderr; its result goes in the Outcome.
struct Command {
  // One word or two: "serve", "plan import".
  std::string words;
  // Help leaves out a command that has none.
  std::string summary;
  std::vector<Flag> flags;
  std::function<CommandResult(const Arguments&)> run;
};

// Every command of `usher`, in the order in which help lists them.
std::vector<Command> all_commands();

// Parses the words after the program's name, runs the command and prints its outcome.
ExitCode run_command_line(std::span<const Command> commands, const std::vector<std::string>& words,
                          std::ostream& out, std::ostream& errors);

}  // namespace usher::cli
