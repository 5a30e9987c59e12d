#include <exception>
#include <iostream>

#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace usher::cli;
  try {
    // In the order in which help lists them.
    std::vector<Command> commands{
        serve_command(),         write_snapshot_command(),  web_command(),      webhooks_command(),
        webhooks_list_command(), webhooks_resend_command(), payments_command(), replay_command(),
        token_command(),         repair_command(),          backup_command(),   load_command(),
        demo_command(),          stand_in_command()};
    for (const usher::api::Endpoint* endpoint : usher::api::all_endpoints()) {
      if (!endpoint->words.empty()) commands.push_back(with_following(client_command(*endpoint)));
    }
    const ExitCode code = run_command_line(commands, {argv + 1, argv + argc}, std::cout, std::cerr);
    if (std::cout) return static_cast<int>(code);
    std::cerr << "usher: the command ran, but its output could not be written\n";
  } catch (const std::exception& error) {
    std::cerr << "usher: " << error.what() << '\n';
  }
  return static_cast<int>(ExitCode::unreachable);
}
