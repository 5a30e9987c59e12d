#include "engine/closing/closing.hpp"
#include "engine/fairness/buyer_limits.hpp"
#include "engine/queues/admission.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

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
  const auto handle = find_showing(state, name);
  USHER_TRY(handle);
  const StoredShowing& showing = state.showings[*handle];
  if (showing.closure.stops_sales()) return refuse_closed(showing);
  if (now >= closing_of(showing, Pool::everyone)) {
    USHER_TRY(check_on_sale(showing, Pool::everyone, now, now));
  }
  return QueueView(state, showing, now);
}

Answered answer_with_place(const State& state, const auto& request, Instant now,
                           msg::QueuePlace& out) {
  if (!is_name(request.buyer)) return invalid(name_rule("the buyer"));
  const auto queue = find_queue(state, request.showing, now);
  USHER_TRY(queue);
  const StoredShowing& showing = *queue->showing;
  copy_text(out.showing, request.showing);
  copy_text(out.buyer, request.buyer);
  out.state = QueueState::admitted;
  out.drawn = queue->is_drawn;
  out.opens_at = to_ms(first_opening_of(showing, Pool::everyone));
  out.ahead = 0;
  out.estimated_wait_ms = out.expires_at = 0;

  if (queue->terms.per_second) {
    const WaitingRoom::Member* member = queue->find(request.buyer);
    if (member == nullptr) {
      return refuse_in(showing, Status::not_in_queue, "the buyer has not joined the queue");
    }
    const QueueProgress& line = queue->line();
    if (member->place >= line.admitted_end()) {
      out.state = QueueState::waiting;
      out.ahead = out.drawn ? member->place - line.admitted_end() : line.length - 1;
      out.estimated_wait_ms =
          estimated_wait(queue->terms, out.drawn ? out.ahead : out.ahead / 2, now).count();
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

Verdict decide(const State& state, const msg::JoinQueue& request, const Context& context) {
  const Instant now = context.now;
  if (!is_name(request.buyer)) return invalid(name_rule("the buyer"));
  const auto queue = find_queue(state, request.showing, now);
  USHER_TRY(queue);
  const QueueProgress& line = queue->line();
  if (const WaitingRoom::Member* member = queue->find(request.buyer)) {
    if (member->place >= line.admitted_end() || line.expiry_of(member->place) > now) {
      return Unchanged{};
    }
  }
  USHER_TRY(check_not_banned(state, request.buyer, KeyedHash::none, now));
  if (!queue->terms.per_second) return Unchanged{};
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  if (line.length == UINT32_MAX) {
    return over_limit("queue_length", UINT32_MAX, "the waiting room has given out all its places");
  }

  QueueJoined joined{.queue = queue->name, .buyer = Name(request.buyer)};
  if (!queue->is_drawn) {
    joined.drawn_place = context.random.below(line.length + 1);
  } else {
    joined.intake = intake_at_once(queue->room, queue->terms, now);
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
  const auto queue = find_queue(state, request.showing, now);
  USHER_TRY(queue);
  out = {.showing = request.showing,
         .group = std::string(queue->name.group),
         .admit_per_second = queue->terms.per_second.value_or(0),
         .drawn = queue->is_drawn,
         .waiting = queue->line().waiting(),
         .admitted = queue->line().count_admitted(now),
         .joined = queue->room ? queue->room->members().size() : 0};
  return {};
}

}  // namespace usher::engine
