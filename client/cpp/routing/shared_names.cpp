#include "client/cpp/routing/shared_names.hpp"

#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace usher::client {
namespace {

// What the shards made of one request, by position. Those that lack the name are in neither.
struct NameSurvey {
  std::map<std::size_t, Outcome> judged;
  std::map<std::size_t, Failure> unanswered;
  Failure unknown;
};

NameSurvey survey_name(Shards& shards, const msg::Operation& operation) {
  const msg::OperationInfo& info = msg::operation_info(operation.index());
  NameSurvey survey;
  shards.take_turns([&](std::size_t position, Duration timeout) -> Result<bool, Failure> {
    // One shard's trouble must not hold up a read that another has answered.
    if (info.only_reads && !survey.judged.empty() && shards.is_failing(position)) return true;
    Outcome outcome = std::move(shards.call_all(position, {operation}, timeout).front());
    if (!outcome && is_unjudged(outcome.error())) {
      // What the first try may have done stays in doubt.
      Failure& failure = survey.unanswered[position];
      if (failure.kind != Failure::Kind::outcome_unknown) failure = outcome.error();
      return failure;
    }
    survey.unanswered.erase(position);
    if (is_refused(outcome, info.unknown)) {
      survey.unknown = outcome.error();
    } else {
      survey.judged.emplace(position, std::move(outcome));
    }
    return false;
  });
  return survey;
}

Failure refuse_twice_used_name(const Shards& shards, const std::vector<std::size_t>& holders,
                               const msg::Operation& operation) {
  const bool is_season = std::holds_alternative<msg::GetSeason>(operation);
  const std::vector<msg::Shard>& all = shards.map().shards;
  return Failure::refused(
      msg::Status::name_in_use,
      {fmt::format("shards {} and {} each have a {}: the listing shows both", all[holders[0]].name,
                   all[holders[1]].name,
                   is_season ? "season of this name" : "voucher with this code")});
}

}  // namespace

bool adds_shared_name(const msg::Operation& operation) {
  return std::holds_alternative<msg::AddVoucher>(operation) ||
         std::holds_alternative<msg::AddSeason>(operation);
}

Result<std::optional<std::size_t>, Failure> find_name_holder(Shards& shards,
                                                             const msg::Operation& operation) {
  const auto* voucher = std::get_if<msg::AddVoucher>(&operation);
  const Shards::Found found =
      voucher != nullptr
          ? shards.search(msg::GetVoucher{voucher->code}, msg::Status::unknown_voucher)
          : shards.search(msg::GetSeason{std::get<msg::AddSeason>(operation).season},
                          msg::Status::unknown_season);
  if (found.outcome) return std::optional(found.position);
  const Failure& failure = found.outcome.error();
  // A caller who may not look may not add either, and is best told so about their own request.
  const bool is_free = failure.is(msg::Status::unknown_voucher) ||
                       failure.is(msg::Status::unknown_season) ||
                       failure.is(msg::Status::unauthorized);
  if (is_free) return std::optional<std::size_t>();
  return failure;
}

bool uses_shared_name(const msg::Operation& operation) {
  return std::holds_alternative<msg::GetVoucher>(operation) ||
         std::holds_alternative<msg::RevokeVoucher>(operation) ||
         std::holds_alternative<msg::GetSeason>(operation);
}

Shards::Found call_name_holders(Shards& shards, const msg::Operation& operation) {
  NameSurvey survey = survey_name(shards, operation);
  if (survey.judged.empty() && survey.unanswered.empty() && shards.check_map())
    survey = survey_name(shards, operation);

  std::vector<std::size_t> holders;
  std::optional<Failure> failure;
  for (const auto& [position, outcome] : survey.judged) {
    if (outcome) {
      holders.push_back(position);
    } else {
      failure = outcome.error();
    }
  }
  for (const auto& [position, silence] : survey.unanswered) {
    if (!failure || failure->kind != Failure::Kind::outcome_unknown) failure = silence;
  }
  if (holders.empty()) return {0, failure.value_or(survey.unknown)};
  if (msg::operation_info(operation.index()).only_reads) {
    if (holders.size() > 1) return {0, refuse_twice_used_name(shards, holders, operation)};
  } else if (failure) {
    return {0, partly_done(*failure)};
  }
  return {holders[0], std::move(survey.judged.at(holders[0]))};
}

}  // namespace usher::client
