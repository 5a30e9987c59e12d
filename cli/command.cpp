// The only file that knows CLI11.

#include "cli/command.hpp"

#include <algorithm>
#include <map>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <boost/json/value.hpp>
#include <fmt/format.h>

#include "api/json_text.hpp"
#include "base/split.hpp"
#include "base/text.hpp"
#include "schemas/cpp/version.hpp"

namespace usher::cli {
namespace {

// A message may quote a bad argument, and JSON must stay UTF-8.
std::string printable_message(std::string_view message) {
  std::string text(message);
  const bool utf8 = is_utf8(text);
  for (char& letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte < ' ' && letter != '\n') || (byte > '~' && !utf8)) letter = '?';
  }
  return text;
}

// The command that the first words name, or null. "refunds settle" wins over "refunds".
const Command* find_command(std::span<const Command> commands,
                            const std::vector<std::string>& words) {
  const auto named = [&](const std::string& name) {
    const auto found = std::ranges::find(commands, name, &Command::words);
    return found == commands.end() ? nullptr : &*found;
  };
  const Command* longer = words.size() > 1 ? named(words[0] + ' ' + words[1]) : nullptr;
  return longer != nullptr || words.empty() ? longer : named(words[0]);
}

std::vector<const Command*> listed_commands(std::span<const Command> commands,
                                            std::string_view prefix) {
  std::vector<const Command*> listed;
  for (const Command& command : commands) {
    if (!command.summary.empty() && command.words.starts_with(prefix)) listed.push_back(&command);
  }
  return listed;
}

std::string usage_of(const std::vector<const Command*>& listed) {
  std::size_t width = 0;
  for (const Command* command : listed) width = std::max(width, command->words.size());
  std::string text = "Usage: usher COMMAND [ARGUMENTS] [--json]\n\n";
  for (const Command* command : listed) {
    text += fmt::format("  {:<{}}  {}\n", command->words, width, command->summary);
  }
  return text + "\nFor a command's flags: usher COMMAND --help";
}

// The man page and the shells' completion are made from this.
boost::json::array describe_commands(const std::vector<const Command*>& listed) {
  boost::json::array described;
  for (const Command* command : listed) {
    boost::json::array flags;
    for (const Flag& flag : command->flags) {
      flags.push_back(boost::json::object{{"name", flag.name},
                                          {"value", flag.value},
                                          {"help", flag.help},
                                          {"required", flag.required},
                                          {"repeatable", flag.repeatable},
                                          {"environment", flag.environment}});
    }
    described.push_back(boost::json::object{
        {"words", command->words}, {"summary", command->summary}, {"flags", std::move(flags)}});
  }
  return described;
}

CommandResult help_outcome(const std::string& text) {
  return CommandResult::done({{"help", text}}, text);
}

CommandResult run_without_command(std::span<const Command> commands,
                                  const std::vector<std::string>& words) {
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--version") {
    return CommandResult::done({{"version", release_version()}},
                               fmt::format("usher {}\n", release_version()));
  }
  const std::vector<const Command*> family = listed_commands(commands, first + ' ');
  const std::vector<const Command*> listed =
      family.empty() ? listed_commands(commands, "") : family;
  const std::string usage = usage_of(listed);
  const std::string last = words.empty() ? "" : words.back();
  if (last == "--help" || last == "-h" || first == "help") {
    CommandResult help = help_outcome(usage + '\n');
    help.json["commands"] = describe_commands(listed);
    return help;
  }
  if (first.empty() || first.starts_with('-')) return Error{"name a command first\n\n" + usage};
  if (family.empty()) return Error{fmt::format("there is no command '{}'\n\n{}", first, usage)};
  return Error{fmt::format("'{}' needs one of these second words\n\n{}", first, usage)};
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag) {
  const bool positional = !flag.name.starts_with('-');
  if (!positional && flag.value.empty()) {
    return app.add_flag(flag.name, flag.help)->disable_flag_override()->envname(flag.environment);
  }
  CLI::Option* option = app.add_option(flag.name, CLI::callback_t(), flag.help);
  option->type_name(flag.value)->required(flag.required);
  if (!flag.environment.empty()) option->envname(flag.environment);
  if (flag.repeatable) option->take_all();
  if (flag.repeatable && positional) option->expected(1, -1)->allow_extra_args();
  return option;
}

// An unset shell variable leaves an empty value or, without quotes, makes the next flag the value.
// Neither may pass for a choice, and least of all for the default.
Result<void> check_values(const Command& command, const Arguments& arguments,
                          const std::vector<std::string>& words) {
  const auto is_flag = [&](const std::string& word) {
    return word.starts_with("--") &&
           (word == "--json" || std::ranges::count(command.flags, word, &Flag::name) > 0) &&
           std::ranges::count(words, word) > 0;
  };
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) continue;
    for (const std::string& value : arguments.all(flag.name)) {
      if (is_flag(value)) return Error{fmt::format("{} has no value before {}", flag.name, value)};
      // An empty list gets its operation's own refusal, and an empty token gains nothing.
      if (value.empty() && !flag.repeatable && flag.name != "--token") {
        return Error{fmt::format("{}: it is empty", flag.name)};
      }
    }
  }
  return {};
}

CommandResult parse_and_run(const Command& command, const std::vector<std::string>& words) {
  CLI::App app(command.summary, "usher " + command.words);
  app.allow_extras();
  std::map<std::string, const CLI::Option*> options;
  for (const Flag& flag : command.flags) options[flag.name] = add_flag(app, flag);
  options["--json"] = add_flag(app, {.name = "--json", .help = "Print one JSON object"});
  const auto wrong = [&](std::string_view why) {
    return Error{fmt::format("{}; see usher {} --help", why, command.words)};
  };
  try {
    // CLI11 takes the words last first.
    app.parse(std::vector(words.rbegin(), words.rend() - std::ssize(split(command.words, ' '))));
  } catch (const CLI::CallForHelp&) {
    return help_outcome(app.help());
  } catch (const CLI::ParseError& error) {
    return wrong(error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") return wrong(fmt::format("'{}' was not expected", extra));
  }
  Arguments arguments;
  for (const auto& [name, option] : options) {
    if (option->count() > 0) arguments.set(name, option->results());
  }
  USHER_TRY(check_values(command, arguments, words));
  return command.run(arguments);
}

}  // namespace

CommandResult::CommandResult(const Error& error)
    : CommandResult(failed("bad_arguments", error.message, ExitCode::bad_input)) {}

CommandResult::CommandResult(const client::Failure& failure)
    : CommandResult(failed(failure.name(), failure.message,
                           failure.kind == client::Failure::Kind::refused
                               ? ExitCode::refused
                               : ExitCode::unreachable)) {}

CommandResult CommandResult::done(const boost::json::object& fields, std::string text) {
  CommandResult outcome;
  outcome.json["status"] = "ok";
  outcome.json.insert(fields.begin(), fields.end());
  outcome.text = std::move(text);
  return outcome;
}

CommandResult CommandResult::failed(std::string_view status, std::string_view message,
                                    ExitCode code, const boost::json::object& fields,
                                    std::string text) {
  CommandResult outcome;
  outcome.code = code;
  outcome.json["status"] = status;
  outcome.json["message"] = printable_message(message);
  outcome.json.insert(fields.begin(), fields.end());
  outcome.text = std::move(text);
  return outcome;
}

void CommandResult::print(bool as_json, std::ostream& out, std::ostream& errors) const {
  if (json.empty()) return;
  for (const std::string& warning : warnings) {
    errors << "usher: warning: " << printable_message(warning) << '\n';
  }
  if (as_json) {
    out << api::json_text(json) << '\n' << std::flush;
    return;
  }
  if (code != ExitCode::done) {
    errors << "usher: " << json.at("message").as_string().c_str();
    if (code != ExitCode::bad_input) errors << " (" << json.at("status").as_string().c_str() << ')';
    errors << '\n';
  }
  out << text << std::flush;
}

ExitCode run_command_line(std::span<const Command> commands, const std::vector<std::string>& words,
                          std::ostream& out, std::ostream& errors) {
  // Looked for before parsing, so that an error in the other arguments is JSON too.
  const auto flags_end = std::ranges::find(words, "--");
  const bool as_json = std::find(words.begin(), flags_end, "--json") != flags_end;
  std::vector<std::string> rest = words;
  if (as_json && rest.front() == "--json") {
    rest.erase(rest.begin());
  }
  const Command* command = find_command(commands, rest);
  const CommandResult outcome =
      command == nullptr ? run_without_command(commands, rest) : parse_and_run(*command, rest);
  outcome.print(as_json, out, errors);
  return outcome.code;
}

}  // namespace usher::cli
