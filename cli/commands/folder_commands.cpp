// The commands that work on a data folder of this machine: replay, repair and backup.

#include <csignal>
#include <filesystem>
#include <iostream>

#include <boost/json/array.hpp>
#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cluster/store_copy.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "persistence/format.hpp"
#include "persistence/repair/audit.hpp"
#include "persistence/repair/repair.hpp"

namespace usher::cli {
namespace {

// A state hash is shown as text, because many JSON readers round 64-bit numbers.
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

CommandResult audit_outcome(const persistence::AuditReport& report) {
  if (report.problems.empty())
    return CommandResult::done(replay_fields(report), replay_summary(report));
  return CommandResult::failed("damaged", "a check failed: " + report.problems.front(),
                               ExitCode::refused, replay_fields(report), replay_summary(report));
}

CommandResult history_outcome(const persistence::HistoryFault& fault) {
  return CommandResult::failed(fault.damaged ? "damaged" : "out_of_reach", fault.message);
}

Result<Sequence> parse_sequence(std::string_view text) {
  Result<Sequence> sequence = parse_whole_number(text);
  return sequence && *sequence == 0 ? Error{"the first decision is 1"} : sequence;
}

CommandResult run_replay(const Arguments& arguments) {
  std::optional<Sequence> from;
  std::optional<Sequence> until;
  USHER_TRY(arguments.read("--from", store_parsed(from, parse_sequence)));
  USHER_TRY(arguments.read("--until", store_parsed(until, parse_sequence)));
  if (from && !arguments.has("--print")) return Error{"--from goes with --print"};
  if (arguments.has("--print") && arguments.has("--json")) {
    return Error{"--print already writes JSON, a line for each decision: leave --json out"};
  }
  if (from && until && *from > *until) return Error{"--from is after --until"};
  USHER_TRY_LET(disk, persistence::open_posix_disk(arguments.text("--data"),
                                                   persistence::FolderAccess::kReadOnly));
  // The wrong folder is a bad argument, where a damaged store is a failed check.
  USHER_TRY_LET(store, persistence::read_identity(*disk));

  if (arguments.has("--print")) {
    const auto printed = persistence::print_history(
        *disk, store, from, until, [](const std::string& line) { std::cout << line << '\n'; });
    if (!std::cout.flush()) return Error{"the decisions could not be written to stdout"};
    return printed ? CommandResult::done() : history_outcome(printed.error());
  }
  SystemRandom random;
  if (until) {
    const auto report = persistence::audit_until(*disk, store, random, *until);
    return report ? audit_outcome(*report) : history_outcome(report.error());
  }
  const auto report = persistence::audit_store(*disk, store, random);
  return report ? audit_outcome(*report) : history_outcome(report.error());
}

boost::json::object plan_fields(const persistence::RepairPlan& plan) {
  boost::json::array unreadable;
  for (const auto& [first, last] : plan.unreadable) {
    unreadable.push_back(boost::json::object{{"first", first}, {"last", last}});
  }
  boost::json::array sales;
  for (const std::string& line : plan.dropped_sales) {
    boost::json::error_code error;
    boost::json::value decision = boost::json::parse(line, error);
    sales.push_back(error ? boost::json::value(line) : std::move(decision));
  }
  return {{"problem", plan.problem},
          {"sequence", plan.sequence},
          {"loses_nothing", plan.loses_nothing()},
          {"unreadable", std::move(unreadable)},
          {"end_is_unknown", plan.end_is_unknown},
          {"dropped", boost::json::object(plan.dropped.begin(), plan.dropped.end())},
          {"dropped_sales", std::move(sales)}};
}

std::string plan_text(const persistence::RepairPlan& plan) {
  std::string text = fmt::format("problem     {}\nkeeps       ", plan.problem);
  text +=
      plan.sequence == 0 ? "no decision\n" : fmt::format("all up to decision {}\n", plan.sequence);
  if (plan.loses_nothing()) text += "loses       nothing\n";
  for (const auto& [first, last] : plan.unreadable) {
    text += fmt::format("unreadable  decisions {} to {}, which may include sales\n", first, last);
  }
  if (plan.end_is_unknown) {
    text += "unknown     the journal's end is damaged or missing, so more may have followed\n";
  }
  for (const auto& [kind, count] : plan.dropped) {
    text += fmt::format("drops       {} {}\n", count, kind);
  }
  if (!plan.dropped_sales.empty()) text += "\nThe sales, payments and refunds that it drops:\n";
  for (const std::string& line : plan.dropped_sales) text += line + '\n';
  return text;
}

CommandResult repair_outcome(const Result<persistence::Repaired>& repaired,
                             boost::json::object fields) {
  if (!repaired) {
    return CommandResult::failed(
        "repair_failed",
        repaired.error().message + "; no old file was lost, so run the repair again");
  }
  fields["repaired"] = true;
  fields["store"] = to_string(repaired->store_id);
  fields["saved_suffix"] = repaired->saved_suffix;
  fields["dropped_file"] = repaired->dropped_file;
  return CommandResult::done(
      fields,
      fmt::format("repaired    the folder starts, as the new store {}\n"
                  "saved       the old files as *{}, and any dropped sales in {}\n",
                  to_string(repaired->store_id), repaired->saved_suffix, repaired->dropped_file));
}

CommandResult run_repair(const Arguments& arguments) {
  const std::string folder = arguments.text("--data");
  // Taking a folder would create it.
  USHER_TRY(persistence::open_posix_disk(folder, persistence::FolderAccess::kReadOnly));
  USHER_TRY_LET(disk, persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner));
  const bool apply = arguments.has("--apply");
  USHER_TRY_LET(unfinished, persistence::is_repair_unfinished(*disk));
  if (unfinished) {
    if (apply) return repair_outcome(persistence::finish_repair(*disk), {});
    return CommandResult::failed("needs_repair",
                                 "a repair was interrupted; add --apply to finish it");
  }

  SystemRandom random;
  USHER_TRY_LET(plan, persistence::plan_repair(*disk, random));
  if (plan.problem.empty()) {
    return CommandResult::done({{"repaired", false}},
                               folder + " starts as it is; nothing was changed\n");
  }
  if (!apply) {
    return CommandResult::failed(
        "needs_repair", "the folder does not start. Nothing was changed; add --apply to repair it",
        ExitCode::refused, plan_fields(plan), plan_text(plan));
  }
  // Said before acting, so that it has been said even if the repair is interrupted.
  if (!arguments.has("--json")) std::cout << plan_text(plan) << '\n' << std::flush;
  SystemClock clock;
  const auto repaired = persistence::apply_repair(*disk, clock, random, plan);
  return repair_outcome(repaired, plan_fields(plan));
}

CommandResult backup_failed(const client::Failure& failure) {
  const std::string message = "no backup was made: " + failure.message;
  if (failure.kind != client::Failure::Kind::refused) return client::Failure::not_done(message);
  return CommandResult::failed(
      failure.is(msg::Status::internal_error) ? "backup_failed" : failure.name(), message);
}

CommandResult run_backup(const Arguments& arguments) {
  USHER_TRY_LET(options, client_options(arguments));
  options.one_shard = true;
  const std::string destination = arguments.text("DEST");
  std::error_code ignored;
  const bool existed = std::filesystem::exists(destination, ignored);
  USHER_TRY_LET(folder,
                persistence::open_posix_disk(destination, persistence::FolderAccess::kOwner));
  USHER_TRY(cluster::check_backup_folder(*folder));
  // A limit on file size must give an error and not a signal.
  std::signal(SIGXFSZ, SIG_IGN);

  client::Client client(options);
  SystemClock clock;
  SystemRandom random;
  const auto backup = cluster::take_backup(
      [&](msg::Operation request) { return std::move(client.call_all({std::move(request)})[0]); },
      *folder, clock, random);
  if (!backup) {
    // Its lock file goes with it.
    folder.reset();
    // A server would take an empty folder for a new store.
    if (!existed) std::filesystem::remove(destination, ignored);
    return backup_failed(backup.error());
  }
  for (const std::string& warning : backup->warnings) std::cerr << "warning: " << warning << '\n';
  const persistence::AuditReport& audit = backup->audit;
  return CommandResult::done(
      {{"folder", destination},
       {"sequence", audit.summary.sequence},
       {"state_hash", hash_text(audit.state_hash)},
       {"orders", audit.summary.orders},
       {"store", to_string(audit.store_id)},
       {"source_store", to_string(backup->source_store)}},
      fmt::format("folder      {}\nsequence    {}\nstate_hash  {}\norders      {}\n"
                  "checks      all passed\n",
                  destination, audit.summary.sequence, hash_text(audit.state_hash),
                  audit.summary.orders));
}

}  // namespace

Command replay_command() {
  return {"replay",
          "Rebuild the state of a data folder and check it, changing nothing",
          {{"--data", "DIR", "The data folder", {}, /*required=*/true},
           {"--until", "SEQUENCE", "Stop after this decision"},
           {"--print", "", "Print the decisions as lines of JSON, instead of checking the state"},
           {"--from", "SEQUENCE", "With --print, the first decision (default: the oldest kept)"}},
          run_replay};
}

Command repair_command() {
  return {
      "repair",
      "Show what can be saved of a data folder that will not start, or save it",
      {{"--data", "DIR", "The data folder", {}, /*required=*/true},
       {"--apply", "", "Accept the loss: save the old files aside, and make a folder that starts"}},
      run_repair};
}

Command backup_command() {
  return {"backup", "Copy a running server's data to a folder on this machine, and check it",
          with_server_flags({{"DEST", "", "A new or empty folder", {}, /*required=*/true}}),
          run_backup};
}

}  // namespace usher::cli
