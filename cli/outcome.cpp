#include "cli/outcome.hpp"

#include <boost/json/value.hpp>

#include "api/json_text.hpp"
#include "base/text.hpp"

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

}  // namespace usher::cli
