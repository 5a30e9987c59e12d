#include "cli/commands/repair_command.hpp"

#include <iostream>

#include <boost/json/array.hpp>
#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "persistence/disk/posix_disk.hpp"
#include "persistence/repair/repair.hpp"

namespace usher::cli {
namespace {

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
  const auto disk = persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner);
  USHER_TRY(disk);
  const bool apply = arguments.has("--apply");
  const auto unfinished = persistence::is_repair_unfinished(**disk);
  USHER_TRY(unfinished);
  if (*unfinished) {
    if (apply) return repair_outcome(persistence::finish_repair(**disk), {});
    return CommandResult::failed("needs_repair",
                                 "a repair was interrupted; add --apply to finish it");
  }

  SystemRandom random;
  auto plan = persistence::plan_repair(**disk, random);
  USHER_TRY(plan);
  if (plan->problem.empty()) {
    return CommandResult::done({{"repaired", false}},
                               folder + " starts as it is; nothing was changed\n");
  }
  if (!apply) {
    return CommandResult::failed(
        "needs_repair", "the folder does not start. Nothing was changed; add --apply to repair it",
        ExitCode::refused, plan_fields(*plan), plan_text(*plan));
  }
  // Said before acting, so that it has been said even if the repair is interrupted.
  if (!arguments.has("--json")) std::cout << plan_text(*plan) << '\n' << std::flush;
  SystemClock clock;
  const auto repaired = persistence::apply_repair(**disk, clock, random, *plan);
  return repair_outcome(repaired, plan_fields(*plan));
}

}  // namespace

Command repair_command() {
  return {
      "repair",
      "Show what can be saved of a data folder that will not start, or save it",
      {{"--data", "DIR", "The data folder", /*required=*/true},
       {"--apply", "", "Accept the loss: save the old files aside, and make a folder that starts"}},
      run_repair};
}

}  // namespace usher::cli
