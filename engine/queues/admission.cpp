#include "engine/queues/admission.hpp"

#include <algorithm>
#include <utility>

#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

constexpr Duration kAdmissionRound{100};
constexpr std::uint64_t kCreditPerBuyer = 1000;

void heed_showing(QueueTerms& terms, const StoredShowing& showing, bool uses_queue, Instant now) {
  if (showing.closure.stops_sales() || now >= closing_of(showing, Pool::everyone)) return;
  terms.is_over = false;
  if (!uses_queue || !showing.policy.admit_per_second) return;
  tighten(terms.per_second, showing.policy.admit_per_second);
  terms.admit_time = std::min(terms.admit_time, showing.policy.admit_time);
  terms.opens_at = std::min(terms.opens_at, first_opening_of(showing, Pool::everyone));
  terms.on_sale += count_on_sale(showing, now);
}

// The admissions that the pace has saved up, in thousandths.
std::uint64_t admission_credit(const QueueProgress& line, const QueueTerms& terms, Instant now) {
  // A rate per second is as many thousandths per millisecond.
  const std::uint64_t rate = *terms.per_second;
  const auto passed = std::min<std::uint64_t>((now - line.last_intake_at).count(), 1000);
  const std::uint64_t left = line.intakes.empty() ? 0 : line.intakes.back().credit;
  return std::min(left + passed * rate, kCreditPerBuyer * rate);
}

// How many of `wanted` the pace lets in, with a free seat for everyone who is then choosing.
std::uint32_t admissions_due(const WaitingRoom& room, std::uint32_t wanted, const QueueTerms& terms,
                             Instant now) {
  if (wanted == 0 || terms.on_sale == 0) return 0;
  const QueueProgress& line = room.line();
  const auto paced =
      std::min<std::uint64_t>(wanted, admission_credit(line, terms, now) / kCreditPerBuyer);
  // While there is a seat for all who are in, those who are choosing need not be counted.
  if (paced == 0 || line.count_admitted(now) + paced <= terms.on_sale) return paced;
  const std::uint64_t choosing = room.count_choosing(now);
  return std::min(paced, terms.on_sale - std::min(choosing, terms.on_sale));
}

// The line once so many more are admitted.
Intake intake_of(std::uint32_t count, const QueueProgress& line, const QueueTerms& terms,
                 Instant now) {
  const Instant last_expiry = line.intakes.empty() ? Instant() : line.intakes.back().expires_at;
  return {.line_end = line.admitted_end() + count,
          .expires_at = std::max(last_expiry, now + terms.admit_time),
          .credit = admission_credit(line, terms, now) - count * kCreditPerBuyer};
}

}  // namespace

QueueName queue_of(const StoredShowing& showing) {
  const ShowingDetails& details = showing.details;
  if (showing.shares_limits()) return {.venue = details.venue, .group = details.group};
  return {.showing = details.name};
}

QueueTerms queue_terms(const State& state, const QueueName& queue, Instant now) {
  QueueTerms terms;
  if (const ShowingHandle own = state.showings.find(queue.showing)) {
    heed_showing(terms, state.showings[own], !state.showings[own].shares_limits(), now);
    return terms;
  }
  for (const ShowingHandle member : state.showings.group(queue.venue, queue.group)) {
    heed_showing(terms, state.showings[member], state.showings[member].shares_limits(), now);
  }
  return terms;
}

std::optional<Intake> intake_at_once(const WaitingRoom* room, const QueueTerms& terms,
                                     Instant now) {
  if (room == nullptr) {
    return terms.on_sale > 0 ? std::optional(intake_of(1, QueueProgress(), terms, now))
                             : std::nullopt;
  }
  if (room->count_waiting() > 0 || admissions_due(*room, 1, terms, now) == 0) return std::nullopt;
  return intake_of(1, room->line(), terms, now);
}

void end_choosing(State& state, const StoredShowing& showing, std::string_view buyer) {
  const auto room = state.queues.rooms.find(queue_of(showing));
  if (room != state.queues.rooms.end()) room->second.end_choosing(buyer);
}

Duration estimated_wait(const QueueTerms& terms, std::uint64_t ahead, Instant now) {
  const std::uint64_t rate = *terms.per_second;
  return std::max(terms.opens_at - now, Duration(0)) +
         Duration(((ahead + 1) * 1000 + rate - 1) / rate);
}

Checked<void> check_admitted(const State& state, const StoredShowing& showing,
                             std::string_view buyer, Instant now) {
  if (!showing.policy.admit_per_second) return {};
  // A sale that is not open is refused as that.
  const msg::ShowingState sale = sale_state(showing, now);
  if (sale != msg::ShowingState::selling && sale != msg::ShowingState::sold_out) return {};

  const auto refusal = [&](const char* why, Duration wait = {}) {
    Refused refused = refuse_in(showing, Status::not_admitted, why);
    refused.facts.limit = "admit_per_second";
    refused.facts.retry_after_ms = wait.count();
    return refused;
  };
  const QueueName queue = queue_of(showing);
  const WaitingRoom* room = state.queues.find(queue);
  const WaitingRoom::Member* member = room ? room->find(buyer) : nullptr;
  if (member == nullptr) return refusal("this sale has a waiting room: join its queue first");
  const QueueProgress& line = room->line();
  if (member->place >= line.admitted_end()) {
    return refusal(
        "the buyer is still in the waiting room",
        estimated_wait(queue_terms(state, queue, now), member->place - line.admitted_end(), now));
  }
  if (line.expiry_of(member->place) > now) return {};
  return refusal("the buyer's time has lapsed: join the queue again");
}

std::vector<Decision> queue_steps(State& state, Instant now, std::uint32_t& budget) {
  std::vector<Decision> steps;
  WaitingRooms& queues = state.queues;
  if (now < queues.next_round) return steps;
  for (auto next = queues.rooms.upper_bound(queues.last_in_round); next != queues.rooms.end();
       ++next) {
    if (budget == 0) return steps;
    const auto& [name, room] = *next;
    queues.last_in_round = name;
    const QueueTerms terms = queue_terms(state, name, now);
    if (terms.is_over) steps.emplace_back(QueueDropped{name});
    const std::uint32_t due = admissions_due(room, room.count_waiting(), terms, now);
    const std::uint32_t count = std::min(due, budget);
    for (std::uint32_t ahead = 0; ahead < count; ++ahead) {
      steps.emplace_back(BuyersAdmitted{name, intake_of(ahead + 1, room.line(), terms, now),
                                        Name(room.waiting_behind(ahead))});
    }
    queues.is_behind = queues.is_behind || count < due;
    budget -= std::max(count, 1U);
  }
  queues.last_in_round = {};
  const Duration to_next_round = kAdmissionRound - now.time_since_epoch() % kAdmissionRound;
  queues.next_round = std::exchange(queues.is_behind, false) ? now : now + to_next_round;
  return steps;
}

}  // namespace usher::engine
