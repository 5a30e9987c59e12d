// Every setting of `usher serve`, once. The flags, their help, the settings file and the check of
// docs/reference/settings.md all come from one table. Nothing here is shared, so any thread may use
// it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "cli/flags.hpp"
#include "cluster/settings.hpp"
#include "gateway/tokens.hpp"
#include "server/settings.hpp"

namespace usher::cli {

struct ServeSettings {
  // The defaults, but for the memory limit, which depends on the machine.
  ServeSettings();

  std::string data_folder;
  std::string certificate_file;
  std::string key_file;
  server::ServerSettings server;
  persistence::SnapshotOptions snapshot;
  cluster::ClusterSettings cluster;
};

struct SettingRow {
  // A path in the file counts from the file's folder. A boolean's flag is a switch that gives the
  // opposite of the default.
  enum class Kind { address, addresses, text, path, number, size, duration, boolean };

  // How a value goes into its place and comes out again, as text.
  struct Value {
    Kind kind;
    // The error says what is wanted, and never quotes what was given: it might be a secret.
    Setter set;
    // Empty if there is no value.
    std::function<std::string()> show;
  };

  // As in the file: "listen", "limits.connections".
  std::string_view key;
  std::string_view flag;
  std::string_view help;
  Value value;
};

// The rows point into the settings, and must not outlive them.
std::vector<SettingRow> settings_table(ServeSettings& to);

// Sets what the TOML file names, and its tokens. An error gives the file and the line. It quotes no
// value, and no key that could be a secret.
Result<void> read_settings_file(const std::string& path, ServeSettings& settings);

// The words that run a snapshot's process as a child of this one, but for the last: the sequence.
std::vector<std::string> snapshot_child_words(ServeSettings settings);

// The defaults, then the file of --config, then the flags. It also loads the certificate. It
// changes nothing on disk.
Result<ServeSettings> read_serve_settings(const Arguments& arguments);

// Tokens as an operator sees them: in the settings file, and from `usher token new`.
inline constexpr std::string_view kTokenNameRule =
    "a token's name is 1 to 64 letters, digits, hyphens and underscores";
inline constexpr std::string_view kRoleRule = "give read, door, sales or admin";

bool is_token_name(std::string_view name);

// The venues as a Token has them. An empty list is an error, and never stands for all.
Result<std::vector<std::string>> token_venues(std::vector<std::string> venues);

// "usher_" and 256 random bits. That is too long for a name and unlike a hash, so a secret pasted
// in place of either is noticed.
std::string make_secret(Random& random);

std::optional<gateway::SecretHash> parse_secret_hash(std::string_view hexadecimal);

// The token's lines for the settings file.
std::string token_toml(const gateway::Token& token);

}  // namespace usher::cli
