#include <exception>
#include <iostream>

#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace usher::cli;
  try {
    const ExitCode code =
        run_command_line(all_commands(), {argv + 1, argv + argc}, std::cout, std::cerr);
    if (std::cout) return static_cast<int>(code);
    std::cerr << "usher: the command ran, but its output could not be written\n";
  } catch (const std::exception& error) {
    std::cerr << "usher: " << error.what() << '\n';
  }
  return static_cast<int>(ExitCode::unreachable);
}
