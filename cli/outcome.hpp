#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

#include "base/result.hpp"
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

}  // namespace usher::cli
