// A command, its result, and the command line that runs it. Plain values, for the main thread.
#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "base/result.hpp"
#include "cli/flags.hpp"
#include "client/cpp/failure.hpp"

namespace usher::cli {

enum class ExitCode { done = 0, refused = 1, bad_input = 2, unreachable = 3 };

// How a command ended, in both forms of output. The implicit constructors serve USHER_TRY.
struct CommandResult {
  // Bad arguments or a bad file.
  CommandResult(const Error& error);
  CommandResult(const client::Failure& failure);

  static CommandResult done(const boost::json::object& fields = {}, std::string text = {});
  // Done, by a command that has printed all there is to print.
  static CommandResult silent() { return {}; }
  // A refusal or, with the default code, a check that failed.
  static CommandResult failed(std::string_view status, std::string_view message,
                              ExitCode code = ExitCode::refused,
                              const boost::json::object& fields = {}, std::string text = {});

  // Prints one JSON object to `out`, or else the text to `out` and any message to `errors`.
  void print(bool as_json, std::ostream& out, std::ostream& errors) const;

  ExitCode code = ExitCode::done;
  // Starts with `status` and, unless that is "ok", `message`.
  boost::json::object json;
  // Whole lines for people.
  std::string text;
  // For stderr, in either form of output.
  std::vector<std::string> warnings;

 private:
  CommandResult() = default;
};

// One command of the executable. Each takes --json and --help without declaring them. A command
// prints only progress and warnings itself, to stderr; its result goes in the CommandResult.
struct Command {
  // One word or two: "serve", "plan import".
  std::string words;
  // Help leaves out a command that has none.
  std::string summary;
  Flags flags;
  std::function<CommandResult(const Arguments&)> run;
};

// Parses the words after the program's name, runs the command and prints its outcome.
ExitCode run_command_line(std::span<const Command> commands, const std::vector<std::string>& words,
                          std::ostream& out, std::ostream& errors);

}  // namespace usher::cli
