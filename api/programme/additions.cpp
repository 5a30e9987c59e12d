#include "api/programme/additions.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "api/programme/showing_names.hpp"
#include "api/zoned_time.hpp"

namespace usher::api {
namespace {

// "2027-01-15 19:30".
std::string local_start(std::int64_t time_ms, std::string_view zone) {
  const Instant time = instant_from_ms(time_ms);
  return fmt::format("{} {}", format_date(date_at(time, zone)),
                     format_wall_time(time, zone, false));
}

// "line 2, line 3, line 5 and 40 more".
std::string first_few(std::span<const std::string> places) {
  constexpr std::size_t kNamed = 10;
  const std::size_t named = std::min(places.size(), kNamed);
  const std::string text = fmt::to_string(fmt::join(places.first(named), ", "));
  return named == places.size() ? text : fmt::format("{} and {} more", text, places.size() - named);
}

}  // namespace

ShowingAdditions::ShowingAdditions(client::Client& client, const Input& input, std::string source,
                                   Instant now)
    : client_(client), input_(input), source_(std::move(source)), now_(now) {}

void ShowingAdditions::want(msg::AddShowing showing, std::size_t line) {
  Wanted& wanted = wanted_.emplace_back(Wanted{line, planned_addition(std::move(showing))});
  // With the defaults spelt out, a showing is the same whether or not they were given.
  msg::AddShowing& request = *wanted.planned.change.add;
  request.venue = wanted.planned.venue;
  request.hall = wanted.planned.hall;
  request.name = scheduled_name(request);
  const auto [first, is_new] = by_name_.try_emplace(request.name, wanted_.size() - 1);
  if (is_new) return;
  fault(wanted, msg::Status::hall_clash,
        line == 0 ? "that time is listed twice"
                  : fmt::format("the same showing is on {}", place_of(wanted_[first->second])));
}

void ShowingAdditions::refuse(std::size_t line, const Problem& why) {
  faults_.push_back({line, line == 0 ? "" : fmt::format("line {}", line),
                     why.failure ? why.failure->status : msg::Status::invalid_request,
                     why.message});
  if (line != 0) faults_.back().facts["line"] = line;
}

void ShowingAdditions::warn(std::string warning) {
  if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
}

Response ShowingAdditions::run() && {
  USHER_TRY(leave_out_past());
  USHER_TRY(check());
  warn_of_existing();
  if (input_.boolean("strict")) {
    for (const std::string& warning : warnings_)
      refuse(0, Error{warning + "; --strict refuses this"});
  }
  if (!faults_.empty()) return refusal();
  json::object result = report();
  if (input_.boolean("dry_run")) return result;
  std::vector<PlannedChange> missing;
  for (Wanted& wanted : wanted_) {
    if (wanted.fate == Fate::missing) missing.push_back(std::move(wanted.planned));
  }
  USHER_TRY(make_changes(client_, missing));
  return result;
}

std::string ShowingAdditions::place_of(const Wanted& wanted) const {
  if (wanted.line != 0) return fmt::format("line {}", wanted.line);
  return local_start(wanted.planned.starts_at, wanted.showing().zone);
}

void ShowingAdditions::fault(Wanted& wanted, msg::Status status, std::string message,
                             std::string other) {
  wanted.fate = Fate::left_out;
  const msg::AddShowing& showing = wanted.showing();
  json::object facts{{"showing", showing.name},
                     {"venue", showing.venue},
                     {"zone", showing.zone},
                     {"hall", showing.hall},
                     {"starts_at", format_instant(instant_from_ms(showing.starts_at))}};
  if (wanted.line != 0) facts["line"] = wanted.line;
  if (!other.empty()) facts["other"] = other;
  faults_.push_back(
      {wanted.line != 0 ? wanted.line : static_cast<std::size_t>(&wanted - wanted_.data()),
       place_of(wanted), status, std::move(message), std::move(other), std::move(facts)});
}

// Finds out which of them are there, and how they stand.
Result<void, Problem> ShowingAdditions::look_up(const std::vector<Wanted*>& some) {
  constexpr std::size_t kAtOnce = 500;
  for (std::size_t done = 0; done < some.size(); done += kAtOnce) {
    const auto batch = std::span(some).subspan(done, std::min(kAtOnce, some.size() - done));
    std::vector<msg::Operation> requests;
    for (const Wanted* wanted : batch)
      requests.emplace_back(msg::GetShowing{wanted->showing().name});
    std::vector<client::Outcome> outcomes = client_.call_all(std::move(requests));
    for (std::size_t at = 0; at < batch.size(); ++at) {
      if (client::is_refused(outcomes[at], msg::Status::unknown_showing)) continue;
      USHER_TRY_LET(existing, client::expect<msg::Showing>(std::move(outcomes[at])));
      compare(*batch[at], existing);
    }
  }
  return {};
}

void ShowingAdditions::compare(Wanted& wanted, const msg::Showing& existing) {
  const msg::AddShowing& asked = wanted.showing();
  if (existing.production != asked.production || existing.venue != asked.venue) {
    return fault(wanted, msg::Status::showing_exists,
                 fmt::format("another showing has the name {}", asked.name));
  }
  if (existing.zone != asked.zone) {
    return fault(wanted, msg::Status::showing_exists,
                 fmt::format("it exists in the zone {}, not in {}", existing.zone, asked.zone));
  }
  wanted.fate = existing.cancelled_at != 0 ? Fate::cancelled : Fate::existing;
  wanted.has_other_settings |= existing.starts_at != asked.starts_at || existing.hall != asked.hall;
}

// A schedule from today passes over this morning. A line of a file is more likely a slip.
Result<void, Problem> ShowingAdditions::leave_out_past() {
  std::vector<Wanted*> past;
  for (Wanted& wanted : wanted_) {
    if (wanted.fate == Fate::missing && wanted.planned.starts_at < to_ms(now_))
      past.push_back(&wanted);
  }
  USHER_TRY(look_up(past));
  std::erase_if(past, [](const Wanted* wanted) { return wanted->fate != Fate::missing; });
  const bool is_slip = !source_.empty() || past.size() == wanted_.size();
  std::vector<std::string> places;
  for (Wanted* wanted : past) {
    wanted->fate = Fate::left_out;
    places.push_back(place_of(*wanted));
    if (!is_slip) continue;
    fault(*wanted, msg::Status::invalid_request,
          fmt::format("the start is in the past: it is now {} in {}",
                      local_start(to_ms(now_), wanted->showing().zone), wanted->showing().zone));
  }
  if (!is_slip && !past.empty()) warn("left out, since they are in the past: " + first_few(places));
  return {};
}

Result<void, Problem> ShowingAdditions::check() {
  std::vector<Wanted*> asked;
  std::vector<PlannedChange> changes;
  for (Wanted& wanted : wanted_) {
    if (wanted.fate != Fate::missing) continue;
    asked.push_back(&wanted);
    changes.push_back(wanted.planned);
  }
  USHER_TRY_LET(outcomes, check_changes(client_, changes));
  std::vector<Wanted*> named;
  for (std::size_t at = 0; at < asked.size(); ++at) {
    msg::ChangeOutcome& outcome = outcomes[at];
    for (std::string& warning : outcome.warnings) warn(std::move(warning));
    const bool differs = outcome.status == msg::Status::showing_exists;
    if (differs || (outcome.status == msg::Status::ok && !outcome.changes)) {
      asked[at]->has_other_settings = differs;
      named.push_back(asked[at]);
    } else if (outcome.status == msg::Status::hall_clash && !outcome.other.empty()) {
      refuse_clash(*asked[at], outcome);
    } else if (outcome.status != msg::Status::ok) {
      fault(*asked[at], outcome.status, std::move(outcome.message));
    }
  }
  USHER_TRY(look_up(named));
  for (Wanted* wanted : named) {
    if (wanted->fate != Fate::missing) continue;
    fault(*wanted, msg::Status::showing_exists,
          fmt::format("the name {} is taken", wanted->showing().name));
  }
  return {};
}

void ShowingAdditions::refuse_clash(Wanted& wanted, const msg::ChangeOutcome& outcome) {
  const msg::AddShowing& own = wanted.showing();
  const auto listed = by_name_.find(outcome.other);
  std::string other = outcome.other;
  if (listed != by_name_.end()) {
    const Wanted& beside = wanted_[listed->second];
    other = beside.showing().production;
    if (beside.line != 0) other += " on " + place_of(beside);
  }
  const bool starts_after_end = own.starts_at >= outcome.other_ends_at;
  fault(
      wanted, msg::Status::hall_clash,
      fmt::format("{} at {} in hall {} of {} clashes with {}, which runs from {} to {}{}",
                  own.production, format_wall_time(instant_from_ms(own.starts_at), own.zone, false),
                  own.hall, own.venue, other, local_start(outcome.other_starts_at, own.zone),
                  format_wall_time(instant_from_ms(outcome.other_ends_at), own.zone, false),
                  starts_after_end ? ", and then the hall needs its turnaround" : ""),
      listed == by_name_.end() ? outcome.other : "");
}

void ShowingAdditions::warn_of_existing() {
  std::vector<std::string> unlike;
  std::vector<std::string> cancelled;
  for (const Wanted& wanted : wanted_) {
    if (wanted.fate == Fate::cancelled) cancelled.push_back(place_of(wanted));
    if (wanted.fate == Fate::existing && wanted.has_other_settings) {
      unlike.push_back(place_of(wanted));
    }
  }
  if (!unlike.empty()) {
    warn(fmt::format("these exist with other settings, and keep them (see showing update): {}",
                     first_few(unlike)));
  }
  if (!cancelled.empty()) {
    warn("these were cancelled, and stay off sale: " + first_few(cancelled));
  }
}

// Faults with one message share a line, so that a misspelt plan does not hide the others.
Problem ShowingAdditions::refusal() {
  constexpr std::size_t kMostLines = 200;
  std::ranges::sort(faults_, {}, [](const Fault& one) { return std::tie(one.order, one.message); });
  std::vector<std::string_view> messages;
  std::map<std::string_view, std::vector<std::string>> places;
  for (const Fault& one : faults_) {
    const auto [entry, is_new] = places.try_emplace(one.message);
    if (is_new) messages.push_back(one.message);
    std::vector<std::string>& own = entry->second;
    if (!one.place.empty() && (own.empty() || own.back() != one.place)) own.push_back(one.place);
  }
  std::string text =
      fmt::format("{} has {} {}, so nothing {} added:", source_.empty() ? "the schedule" : source_,
                  faults_.size(), faults_.size() == 1 ? "fault" : "faults",
                  input_.boolean("dry_run") ? "would be" : "was");
  for (const std::string_view message :
       std::span(messages).first(std::min(messages.size(), kMostLines))) {
    const std::vector<std::string>& own = places.at(message);
    text += fmt::format("\n  {}{}{}", first_few(own), own.empty() ? "" : ": ", message);
  }
  if (messages.size() > kMostLines)
    text += fmt::format("\n  and {} more", messages.size() - kMostLines);
  Problem problem =
      client::Failure::refused(faults_.front().status, {std::move(text), faults_.front().other});
  json::array& listed = problem.facts["faults"].emplace_array();
  for (const Fault& one : std::span(faults_).first(std::min(faults_.size(), kMostLines))) {
    json::object& fault = listed.emplace_back(one.facts).as_object();
    fault["code"] = msg::name_of(one.status);
    fault["detail"] = one.message;
  }
  return problem;
}

json::object ShowingAdditions::report() const {
  json::array showings;
  json::array cancelled;
  std::size_t added = 0;
  for (const Wanted& wanted : wanted_) {
    if (wanted.fate == Fate::left_out) continue;
    const msg::AddShowing& showing = wanted.showing();
    json::object entry{{"name", showing.name},
                       {"production", showing.production},
                       {"venue", showing.venue},
                       {"hall", showing.hall},
                       {"starts_at", format_instant(instant_from_ms(showing.starts_at))},
                       {"zone", showing.zone},
                       {"added", wanted.fate == Fate::missing}};
    if (wanted.line != 0) entry["line"] = wanted.line;
    if (wanted.fate == Fate::missing) ++added;
    (wanted.fate == Fate::cancelled ? cancelled : showings).push_back(std::move(entry));
  }
  json::object result{{"dry_run", input_.boolean("dry_run")},
                      {"added", added},
                      {"existing", showings.size() - added},
                      {"warnings", json::array(warnings_.begin(), warnings_.end())}};
  result["cancelled"] = std::move(cancelled);
  result["showings"] = std::move(showings);
  return result;
}

}  // namespace usher::api
