#include "cli/settings/serve_settings.hpp"

#include <fmt/format.h>

#include "cli/settings/settings_file.hpp"
#include "cluster/serve_shard.hpp"
#include "server/machine.hpp"

namespace usher::cli {
namespace {

const char* placeholder(SettingRow::Kind kind) {
  switch (kind) {
    case SettingRow::Kind::address:
      return "HOST:PORT";
    case SettingRow::Kind::addresses:
      return "HOST:PORT[,...]";
    case SettingRow::Kind::text:
      return "TEXT";
    case SettingRow::Kind::path:
      return "PATH";
    case SettingRow::Kind::number:
      return "N";
    case SettingRow::Kind::size:
      return "SIZE";
    case SettingRow::Kind::duration:
      return "DURATION";
    case SettingRow::Kind::boolean:
      break;
  }
  return "";
}

Result<void> read_setting_flags(const Arguments& arguments, ServeSettings& settings) {
  if (arguments.has("--cpu")) {
    if (arguments.has("--no-pin")) return Error{"give --cpu or --no-pin, not both"};
    settings.server.pin_engine = true;
  }
  const ServeSettings defaults;
  for (const SettingRow& setting : settings_table()) {
    if (!arguments.has(setting.flag)) continue;
    const std::string text = setting.value.kind == SettingRow::Kind::boolean
                                 ? fmt::to_string(setting.value.show(defaults) != "true")
                                 : arguments.text(setting.flag);
    if (const Result<void> set = setting.value.set(text, settings); !set) {
      return Error{fmt::format("{}: {}", setting.flag, set.error().message)};
    }
  }
  return {};
}

Result<void> load_certificate(ServeSettings& settings) {
  if (settings.certificate_file.empty() != settings.key_file.empty()) {
    return Error{"TLS needs both tls.certificate (--tls-certificate) and tls.key (--tls-key)"};
  }
  if (settings.certificate_file.empty()) return {};
  const auto context = TlsContext::for_server(settings.certificate_file, settings.key_file);
  USHER_TRY(context);
  settings.server.access.tls = *context;
  return {};
}

}  // namespace

std::vector<Flag> serve_flags() {
  const ServeSettings defaults;
  std::vector<Flag> flags{{"--config", "FILE", "A TOML file of settings and tokens; flags win"}};
  for (const SettingRow& setting : settings_table()) {
    Flag flag{std::string(setting.flag), placeholder(setting.value.kind),
              std::string(setting.help)};
    const std::string fallback = setting.value.show(defaults);
    if (!flag.value.empty() && !fallback.empty() && !flag.help.ends_with(')')) {
      flag.help += " (default " + fallback + ")";
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

std::vector<std::string> snapshot_arguments(const ServeSettings& settings) {
  std::vector<std::string> words;
  for (const SettingRow& setting : settings_table()) {
    const std::string_view key = setting.key;
    if (key == "data" || key.starts_with("snapshots.") || key.starts_with("history.")) {
      words.push_back(fmt::format("{}={}", setting.flag, setting.value.show(settings)));
    }
  }
  return words;
}

Result<ServeSettings> read_serve_settings(const Arguments& arguments) {
  ServeSettings settings;
  settings.server.memory_limit_bytes =
      server::default_memory_limit_bytes(server::usable_memory_bytes());
  if (arguments.has("--config")) {
    USHER_TRY(read_settings_file(arguments.text("--config"), settings));
  }
  USHER_TRY(read_setting_flags(arguments, settings));
  if (settings.data_folder.empty()) {
    return Error{"name the data folder: give --data DIR, or `data` in the file of --config"};
  }
  USHER_TRY(load_certificate(settings));
  USHER_TRY(cluster::check_settings(settings.cluster));
  return settings;
}

}  // namespace usher::cli
