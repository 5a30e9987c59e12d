#include "engine/queues/admission.hpp"

#include <algorithm>
#include <utility>

#include "engine/closing/closing.hpp"
#include "engine/fairness/buyer_limits.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

constexpr Duration kAdmissionRound{100};
constexpr std::uint64_t kCreditPerBuyer = 1000;

// What the showings that use a waiting room make of it at one moment.
struct QueueTerms {
  std::optional<std::uint32_t> per_second;  // none if no showing uses it
  Duration admit_time = kMaxDuration;
  Instant opens_at = Instant::max();
  // The free seats and places that an admitted buyer could take.
  std::uint64_t on_sale = 0;
  // No showing that could use it will sell again, as things stand.
  bool is_over = true;
};

void add_to_terms(QueueTerms& terms, const StoredShowing& showing, bool uses_queue, Instant now) {
  if (showing.closure.stops_sales() || now >= closing_of(showing, Pool::everyone)) return;
  terms.is_over = false;
  if (!uses_queue || !showing.policy.admit_per_second) return;
  keys::admit_per_second.combine(terms.per_second, showing.policy);
  keys::admit_time.combine(terms.admit_time, showing.policy);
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

QueueName queue_of(const StoredShowing& showing) {
  const ShowingDetails& details = showing.details;
  if (showing.shares_limits()) return {.venue = details.venue, .group = details.group};
  return {.showing = details.name};
}

QueueTerms queue_terms(const State& state, const QueueName& queue, Instant now) {
  QueueTerms terms;
  if (const ShowingHandle own = state.showings.find(queue.showing)) {
    add_to_terms(terms, state.showings[own], !state.showings[own].shares_limits(), now);
    return terms;
  }
  for (const ShowingHandle member : state.showings.group(queue.venue, queue.group)) {
    add_to_terms(terms, state.showings[member], state.showings[member].shares_limits(), now);
  }
  return terms;
}

// Admits a buyer who joins while nobody waits, if the pace and the free seats allow. The room is
// null if they are the first to join it.
std::optional<Intake> intake_at_once(const WaitingRoom* room, const QueueTerms& terms,
                                     Instant now) {
  if (room == nullptr) {
    return terms.on_sale > 0 ? std::optional(intake_of(1, QueueProgress(), terms, now))
                             : std::nullopt;
  }
  if (room->count_waiting() > 0 || admissions_due(*room, 1, terms, now) == 0) return std::nullopt;
  return intake_of(1, room->line(), terms, now);
}

// The wait of one who has so many ahead.
Duration estimated_wait(const QueueTerms& terms, std::uint64_t ahead, Instant now) {
  const std::uint64_t rate = *terms.per_second;
  return std::max(terms.opens_at - now, Duration(0)) +
         Duration(((ahead + 1) * 1000 + rate - 1) / rate);
}

using msg::QueueState;

// A showing's waiting room, which is null until someone joins it.
struct QueueView {
  QueueView(const State& state, const StoredShowing& of, Instant now)
      : showing(&of), name(queue_of(of)) {
    if (!of.policy.admit_per_second) return;
    terms = queue_terms(state, name, now);
    room = state.queues.find(name);
    is_drawn = now >= terms.opens_at || line().settled;
  }

  const QueueProgress& line() const {
    static const QueueProgress kEmpty;
    return room ? room->line() : kEmpty;
  }
  const WaitingRoom::Member* find(std::string_view buyer) const {
    return room ? room->find(buyer) : nullptr;
  }

  const StoredShowing* showing;
  QueueName name;
  QueueTerms terms;
  const WaitingRoom* room = nullptr;
  bool is_drawn = true;
};

// Refuses a showing whose sale is over.
Checked<QueueView> find_queue(const State& state, std::string_view name, Instant now) {
  USHER_TRY_LET(handle, find_showing(state, name));
  const StoredShowing& showing = state.showings[handle];
  if (showing.closure.stops_sales()) return refuse_closed(showing);
  if (now >= closing_of(showing, Pool::everyone)) {
    USHER_TRY(check_on_sale(showing, Pool::everyone, now, now));
  }
  return QueueView(state, showing, now);
}

Answered answer_with_place(const State& state, const auto& request, Instant now,
                           msg::QueuePlace& out) {
  if (!is_name(request.buyer)) return invalid(name_rule("the buyer"));
  USHER_TRY_LET(queue, find_queue(state, request.showing, now));
  const StoredShowing& showing = *queue.showing;
  copy_text(out.showing, request.showing);
  copy_text(out.buyer, request.buyer);
  out.state = QueueState::admitted;
  out.drawn = queue.is_drawn;
  out.opens_at = to_ms(first_opening_of(showing, Pool::everyone));
  out.showing_state = sale_state(showing, now);
  out.ahead = 0;
  out.estimated_wait_ms = out.expires_at = 0;

  if (queue.terms.per_second) {
    const WaitingRoom::Member* member = queue.find(request.buyer);
    if (member == nullptr) {
      return refuse_in(showing, Status::not_in_queue, "the buyer has not joined the queue");
    }
    const QueueProgress& line = queue.line();
    if (member->place >= line.admitted_end()) {
      out.state = QueueState::waiting;
      out.ahead = out.drawn ? member->place - line.admitted_end() : line.length - 1;
      out.estimated_wait_ms =
          estimated_wait(queue.terms, out.drawn ? out.ahead : out.ahead / 2, now).count();
    } else if (const Instant expiry = line.expiry_of(member->place); expiry > now) {
      out.expires_at = to_ms(expiry);
    } else {
      out.state = QueueState::lapsed;
    }
  }
  const msg::Counts& counts = showing.stock.counts();
  if (counts.free + counts.locked == 0) out.state = QueueState::sold_out;
  return {};
}

}  // namespace

void end_choosing(State& state, const StoredShowing& showing, std::string_view buyer) {
  const auto room = state.queues.rooms.find(queue_of(showing));
  if (room != state.queues.rooms.end()) room->second.end_choosing(buyer);
}

Checked<void> check_admitted(const State& state, const StoredShowing& showing,
                             std::string_view buyer, Instant now) {
  if (!showing.policy.admit_per_second) return {};
  // A sale that is not open is refused as that.
  const msg::ShowingState sale = sale_state(showing, now);
  if (sale != msg::ShowingState::selling && sale != msg::ShowingState::sold_out) return {};

  const auto refusal = [&](const char* why, Duration wait = {}) {
    return refuse_in(showing, Status::not_admitted, why,
                     {.limit = "admit_per_second", .retry_after_ms = wait.count()});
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

Verdict decide(const State& state, const msg::JoinQueue& request, const Context& context) {
  const Instant now = context.now;
  if (!is_name(request.buyer)) return invalid(name_rule("the buyer"));
  USHER_TRY_LET(queue, find_queue(state, request.showing, now));
  const QueueProgress& line = queue.line();
  if (const WaitingRoom::Member* member = queue.find(request.buyer)) {
    if (member->place >= line.admitted_end() || line.expiry_of(member->place) > now) {
      return Unchanged{};
    }
  }
  USHER_TRY(check_not_banned(state, request.buyer, KeyedHash::none, now));
  if (!queue.terms.per_second) return Unchanged{};
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  if (line.length == UINT32_MAX) {
    return over_limit("queue_length", UINT32_MAX, "the waiting room has given out all its places");
  }

  QueueJoined joined{.queue = queue.name, .buyer = Name(request.buyer)};
  if (!queue.is_drawn) {
    joined.drawn_place = context.random.below(line.length + 1);
  } else {
    joined.intake = intake_at_once(queue.room, queue.terms, now);
    joined.starts_choosing = joined.intake.has_value();
  }
  return joined;
}

Answered answer(const State& state, const msg::JoinQueue& request, Instant now,
                msg::QueuePlace& out) {
  return answer_with_place(state, request, now, out);
}

Answered answer(const State& state, const msg::GetQueuePlace& request, Instant now,
                msg::QueuePlace& out) {
  return answer_with_place(state, request, now, out);
}

Answered answer(const State& state, const msg::GetQueue& request, Instant now, msg::Queue& out) {
  USHER_TRY_LET(queue, find_queue(state, request.showing, now));
  out = {.showing = request.showing,
         .group = std::string(queue.name.group),
         .admit_per_second = queue.terms.per_second.value_or(0),
         .drawn = queue.is_drawn,
         .waiting = queue.line().waiting(),
         .admitted = queue.line().count_admitted(now),
         .joined = queue.room ? queue.room->members().size() : 0,
         .showing_state = sale_state(*queue.showing, now)};
  return {};
}

}  // namespace usher::engine
