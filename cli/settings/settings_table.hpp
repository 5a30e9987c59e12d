// Every setting of `usher serve`, once. The flags, their help, the settings file and the check of
// docs/settings.md all come from this table.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "cluster/settings.hpp"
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
    std::function<Result<void>(std::string_view, ServeSettings&)> set;
    // Empty if there is no value.
    std::function<std::string(const ServeSettings&)> show;
  };

  // As in the file: "listen", "limits.connections".
  std::string_view key;
  std::string_view flag;
  std::string_view help;
  Value value;
};

std::span<const SettingRow> settings_table();

}  // namespace usher::cli
