#include "cli/commands/replay_command.hpp"

#include <iostream>

#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "persistence/disk/posix_disk.hpp"
#include "persistence/format.hpp"
#include "persistence/repair/audit.hpp"

namespace usher::cli {
namespace {

boost::json::object replay_fields(const persistence::AuditReport& report) {
  boost::json::object fields{
      {"sequence", report.summary.sequence},
      {"state_hash", hash_text(report.state_hash)},
      {"orders", report.summary.orders},
      {"showings", report.summary.showings},
      {"store", to_string(report.store_id)},
      {"snapshot_sequence", report.snapshot_sequence},
      {"compared_from", nullptr},
      {"problems", boost::json::array(report.problems.begin(), report.problems.end())},
      {"warnings", boost::json::array(report.warnings.begin(), report.warnings.end())},
  };
  if (report.compared_from) fields["compared_from"] = *report.compared_from;
  return fields;
}

std::string replay_summary(const persistence::AuditReport& report) {
  std::string text;
  const auto line = [&](std::string_view label, const auto& value) {
    text += fmt::format("{:<12}{}\n", label, value);
  };
  line("sequence", report.summary.sequence);
  line("state_hash", hash_text(report.state_hash));
  line("orders", report.summary.orders);
  line("showings", report.summary.showings);
  line("snapshot",
       report.snapshot_sequence == 0 ? "none" : fmt::format("at {}", report.snapshot_sequence));
  if (report.compared_from) {
    line("compared", fmt::format("a replay from decision {} agrees", *report.compared_from));
  }
  for (const std::string& warning : report.warnings) line("warning", warning);
  for (const std::string& problem : report.problems) line("problem", problem);
  if (report.problems.empty()) line("checks", "all passed");
  return text;
}

CommandResult audit_outcome(const persistence::AuditReport& report) {
  if (report.problems.empty())
    return CommandResult::done(replay_fields(report), replay_summary(report));
  return CommandResult::failed("damaged", "a check failed: " + report.problems.front(),
                               ExitCode::refused, replay_fields(report), replay_summary(report));
}

CommandResult history_outcome(const persistence::HistoryFault& fault) {
  return CommandResult::failed(fault.damaged ? "damaged" : "out_of_reach", fault.message);
}

Result<std::optional<Sequence>> sequence_flag(const Arguments& arguments, std::string_view flag) {
  if (!arguments.has(flag)) return std::optional<Sequence>();
  const auto sequence = arguments.number(flag, 0);
  USHER_TRY(sequence);
  if (*sequence == 0) return Error{fmt::format("{}: the first decision is 1", flag)};
  return std::optional(*sequence);
}

CommandResult run_replay(const Arguments& arguments) {
  const auto from = sequence_flag(arguments, "--from");
  USHER_TRY(from);
  const auto until = sequence_flag(arguments, "--until");
  USHER_TRY(until);
  if (*from && !arguments.has("--print")) return Error{"--from goes with --print"};
  if (arguments.has("--print") && arguments.has("--json")) {
    return Error{"--print already writes JSON, a line for each decision: leave --json out"};
  }
  if (*from && *until && **from > **until) return Error{"--from is after --until"};
  const auto disk =
      persistence::open_posix_disk(arguments.text("--data"), persistence::FolderAccess::kReadOnly);
  USHER_TRY(disk);
  // The wrong folder is a bad argument, where a damaged store is a failed check.
  const auto store = persistence::read_identity(**disk);
  USHER_TRY(store);

  if (arguments.has("--print")) {
    const auto printed = persistence::print_history(
        **disk, *store, *from, *until, [](const std::string& line) { std::cout << line << '\n'; });
    if (!std::cout.flush()) return Error{"the decisions could not be written to stdout"};
    return printed ? CommandResult::done() : history_outcome(printed.error());
  }
  SystemRandom random;
  if (*until) {
    const auto report = persistence::audit_until(**disk, *store, random, **until);
    return report ? audit_outcome(*report) : history_outcome(report.error());
  }
  const auto report = persistence::audit_store(**disk, *store, random);
  return report ? audit_outcome(*report) : history_outcome(report.error());
}

}  // namespace

std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

Command replay_command() {
  return {"replay",
          "Rebuild the state of a data folder and check it, changing nothing",
          {{"--data", "DIR", "The data folder", true},
           {"--until", "SEQUENCE", "Stop after this decision"},
           {"--print", "", "Print the decisions as lines of JSON, instead of checking the state"},
           {"--from", "SEQUENCE", "With --print, the first decision (default: the oldest kept)"}},
          run_replay};
}

}  // namespace usher::cli
