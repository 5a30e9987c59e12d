#include "engine/queues/admission.hpp"

#include <algorithm>

#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

constexpr Duration kAdmissionRound{100};
constexpr std::uint64_t kCreditPerBuyer = 1000;

void heed_showing(QueueTerms& terms, const Showing& showing, bool uses_queue, Instant now) {
  if (showing.closure.stops_sales() || now >= showing.details.closes_at) return;
  terms.is_over = false;
  if (!uses_queue || !showing.policy.admit_per_second) return;
  tighten(terms.per_second, showing.policy.admit_per_second);
  terms.admit_time = std::min(terms.admit_time, showing.policy.admit_time);
  terms.opens_at = std::min(terms.opens_at, first_opening_of(showing, Pool::everyone));
  terms.is_selling = terms.is_selling || sale_state(showing, now) == msg::ShowingState::selling;
}

}  // namespace

QueueName queue_of(const Showing& showing) {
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

std::optional<Intake> next_intake(const Line& line, std::uint32_t length, const QueueTerms& terms,
                                  Instant now) {
  if (!terms.is_selling) return std::nullopt;
  const Intake last = line.intakes.empty() ? Intake{} : line.intakes.back();
  // A rate per second is as many thousandths per millisecond.
  const std::uint64_t rate = *terms.per_second;
  const auto passed = std::min<std::uint64_t>((now - line.last_intake_at).count(), 1000);
  const std::uint64_t credit = std::min(last.credit + passed * rate, kCreditPerBuyer * rate);
  const auto count = std::min<std::uint64_t>(length - last.line_end, credit / kCreditPerBuyer);
  if (count == 0) return std::nullopt;
  return Intake{.line_end = static_cast<std::uint32_t>(last.line_end + count),
                .expires_at = std::max(last.expires_at, now + terms.admit_time),
                .credit = credit - count * kCreditPerBuyer};
}

Duration estimated_wait(const QueueTerms& terms, std::uint64_t ahead, Instant now) {
  const std::uint64_t rate = *terms.per_second;
  return std::max(terms.opens_at - now, Duration(0)) +
         Duration(((ahead + 1) * 1000 + rate - 1) / rate);
}

Checked<void> check_admitted(const State& state, const Showing& showing, std::string_view buyer,
                             Instant now) {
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
  const Line& line = room->line();
  if (member->place >= line.admitted_end()) {
    return refusal(
        "the buyer is still in the waiting room",
        estimated_wait(queue_terms(state, queue, now), member->place - line.admitted_end(), now));
  }
  if (line.expiry_of(member->place) > now) return {};
  return refusal("the buyer's time has lapsed: join the queue again");
}

std::optional<Decision> next_queue_step(State& state, Instant now, std::uint32_t& budget) {
  WaitingRooms& queues = state.queues;
  if (now < queues.next_round) return std::nullopt;
  for (auto room = queues.rooms.upper_bound(queues.last_in_round); room != queues.rooms.end();
       ++room) {
    if (budget == 0) return std::nullopt;
    queues.last_in_round = room->first;
    const QueueTerms terms = queue_terms(state, room->first, now);
    const Line& line = room->second.line();
    --budget;
    if (terms.is_over) return QueueDropped{room->first};
    if (const auto intake = next_intake(line, line.length, terms, now)) {
      return BuyersAdmitted{room->first, *intake};
    }
  }
  queues.last_in_round = {};
  queues.next_round = now + kAdmissionRound - now.time_since_epoch() % kAdmissionRound;
  return std::nullopt;
}

}  // namespace usher::engine
