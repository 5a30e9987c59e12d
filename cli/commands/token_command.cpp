#include "cli/commands/token_command.hpp"

#include <fmt/format.h>

#include "cli/settings/token_text.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::cli {
namespace {

CommandResult run_token_new(const Arguments& arguments) {
  const std::string name = arguments.text("NAME");
  if (!is_token_name(name)) return Error{std::string(kTokenNameRule)};
  const auto role = msg::enum_named<msg::Role>(arguments.text("--role"));
  if (!role) return Error{fmt::format("--role: {}", kRoleRule)};

  SystemRandom random;
  const std::string secret = make_secret(random);
  const std::string toml = token_toml({name, *role, gateway::hash_secret(secret)});
  return CommandResult::done(
      {{"name", name}, {"role", msg::name_of(*role)}, {"secret", secret}, {"toml", toml}},
      fmt::format(
          "Give the client this secret. It is stored nowhere, so keep it now:\n\n"
          "USHER_TOKEN={}\n\n"
          "Add these lines to the server's settings file, and send the server SIGHUP:\n\n{}",
          secret, toml));
}

}  // namespace

Command token_command() {
  return {.words = "token new",
          .summary = "Make a secret, and the lines that let a server know it",
          .flags = {{"NAME", "NAME", "Recorded with the token's changes", /*required=*/true},
                    {"--role", "ROLE", "read, door, sales or admin", /*required=*/true}},
          .run = run_token_new};
}

}  // namespace usher::cli
