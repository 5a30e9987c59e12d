#include "cli/replay_command.hpp"

#include <boost/json/array.hpp>
#include <fmt/format.h>

#include "persistence/audit.hpp"
#include "persistence/format.hpp"
#include "persistence/posix_disk.hpp"

namespace usher::cli {
namespace {

// As text, because many JSON readers round 64-bit numbers.
std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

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

Outcome run_replay(const Arguments& arguments) {
  const auto disk =
      persistence::open_posix_disk(arguments.text("--data"), persistence::FolderAccess::kReadOnly);
  USHER_TRY(disk);
  // The wrong folder is a bad argument, where a damaged store is a failed check.
  USHER_TRY(persistence::read_identity(**disk));
  SystemRandom random;
  const auto report = persistence::audit_store(**disk, random);
  if (!report) return Outcome::failed("damaged", report.error().message);
  if (report->problems.empty()) {
    return Outcome::done(replay_fields(*report), replay_summary(*report));
  }
  return Outcome::failed("damaged", "a check failed: " + report->problems.front(),
                         ExitCode::refused, replay_fields(*report), replay_summary(*report));
}

}  // namespace

Command replay_command() {
  return {"replay",
          "Rebuild the state of a data folder and check it, changing nothing",
          {{"--data", "DIR", "The data folder", true}},
          run_replay};
}

}  // namespace usher::cli
