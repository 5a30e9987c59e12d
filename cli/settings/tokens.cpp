#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/settings/settings.hpp"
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

bool is_token_name(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes &&
         std::ranges::all_of(name, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
         });
}

std::string make_secret(Random& random) {
  std::string secret = "usher_";
  for (int word = 0; word < 4; ++word) secret += fmt::format("{:016x}", random.next());
  return secret;
}

std::optional<gateway::SecretHash> parse_secret_hash(std::string_view hexadecimal) {
  gateway::SecretHash hash{};
  if (hexadecimal.size() != 2 * hash.size()) return std::nullopt;
  for (std::size_t at = 0; at < hash.size(); ++at) {
    const char* pair = &hexadecimal[2 * at];
    if (std::from_chars(pair, pair + 2, hash[at], 16).ptr != pair + 2) return std::nullopt;
  }
  return hash;
}

std::string token_toml(const gateway::Token& token) {
  return fmt::format("[tokens.{}]\nrole = \"{}\"\nsha256 = \"{:02x}\"\n", token.name,
                     msg::name_of(token.role), fmt::join(token.hash, ""));
}

Command token_command() {
  return {"token new",
          "Make a secret, and the lines that let a server know it",
          {{"NAME", "NAME", "Recorded with the token's changes", {}, /*required=*/true},
           {"--role", "ROLE", "read, door, sales or admin", {}, /*required=*/true}},
          run_token_new};
}

}  // namespace usher::cli
