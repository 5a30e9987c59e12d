// Waiting rooms. The place that a buyer draws, and the moment of each round of admissions, are the
// engine's choice. Who is admitted, how many and until when is worked out here.

#include "tests/model/selling/selling.hpp"
#include "tests/model/timer_steps.hpp"

namespace usher::model {
namespace {

constexpr Time kSecond = 1000;

struct Terms {
  std::uint32_t per_second = 0;  // 0 if no showing uses the queue
  Time admit_time = INT64_MAX;
  Time opens_at = INT64_MAX;
  std::int64_t on_sale = 0;
};

std::int64_t places_on_sale(const World& world, const Showing& showing, Time now) {
  const msg::ImportPlan& plan = world.plan_of(showing);
  std::int64_t count = 0;
  for (std::uint32_t seat = 0; seat < plan.seats.size(); ++seat) {
    count += showing.offers(seat, "") && showing.opening_of(plan.seats[seat].category) <= now &&
             world.recorded_holders_of({showing.details.name, "", seat}) == 0;
  }
  for (const msg::Area& area : plan.areas) {
    if (showing.opening_of(area.category) > now) continue;
    count += showing.capacity_of(area) -
             world.recorded_holders_of({showing.details.name, area.name}) -
             showing.blocked_in(area.name);
  }
  return count;
}

QueueKey key_of(const Showing& showing) {
  const msg::Showing& details = showing.details;
  return showing.shares_limits() ? QueueKey{"", details.venue, details.group}
                                 : QueueKey{details.name};
}

QueueKey key_of(const engine::QueueName& name) {
  return {std::string(name.showing), std::string(name.venue), std::string(name.group)};
}

Terms terms_for(const World& world, const QueueKey& key, Time now) {
  Terms terms;
  for (const Showing& showing : world.showings) {
    if (showing.has_closed(now) || !showing.has("admit_per_second") || key_of(showing) != key) {
      continue;
    }
    const std::uint32_t rate = showing.number("admit_per_second");
    terms.per_second = terms.per_second == 0 ? rate : std::min(terms.per_second, rate);
    terms.admit_time = std::min(terms.admit_time, showing.duration("admit_time"));
    terms.opens_at = std::min(terms.opens_at, showing.first_opening());
    if (!showing.details.paused) terms.on_sale += places_on_sale(world, showing, now);
  }
  return terms;
}

// In thousandths of an admission.
std::int64_t saved_up(const Queue& queue, const Terms& terms, Time now) {
  return std::min(queue.saved + (now - queue.last_admission_at) * terms.per_second,
                  kSecond * terms.per_second);
}

bool can_admit(const Queue& queue, const Terms& terms, Time now) {
  const auto choosing = std::ranges::count_if(queue.yet_to_order, [&](const std::string& buyer) {
    return now < queue.admitted_until.at(buyer);
  });
  return !queue.waiting.empty() && choosing < terms.on_sale &&
         saved_up(queue, terms, now) >= kSecond;
}

void admit_next(Queue& queue, const Terms& terms, Time now) {
  Time until = now + terms.admit_time;
  for (const auto& earlier : queue.admitted_until) until = std::max(until, earlier.second);
  queue.admitted_until[queue.waiting.front()] = until;
  queue.yet_to_order.insert(queue.waiting.front());
  queue.waiting.erase(queue.waiting.begin());
  queue.saved = saved_up(queue, terms, now) - kSecond;
  queue.last_admission_at = now;
  queue.is_settled = true;
}

std::optional<Time> ahead_of(const Queue& queue, const std::string& buyer) {
  const auto found = std::ranges::find(queue.waiting, buyer);
  if (found == queue.waiting.end()) return std::nullopt;
  return found - queue.waiting.begin();
}

bool is_admitted(const Queue& queue, const std::string& buyer, Time now) {
  return !ahead_of(queue, buyer) && queue.admitted_until.contains(buyer) &&
         now < queue.admitted_until.at(buyer);
}

bool is_drawn(const Queue& queue, const Terms& terms, Time now) {
  return queue.is_settled || terms.opens_at <= now;
}

Time wait_behind(Time ahead, const Terms& terms, Time now) {
  return std::max<Time>(terms.opens_at - now, 0) +
         divide_up((ahead + 1) * kSecond, terms.per_second);
}

// `answer_for` gets the showing, if its sale is not over.
Expected with_open_showing(const World& world, const std::string& name, Time now,
                           auto&& answer_for) {
  const Showing* showing = world.showing(name);
  if (showing == nullptr) return only(Status::unknown_showing);
  if (showing->has_closed(now)) return Objections{refusal_in(*showing, Status::not_on_sale)};
  return answer_for(*showing);
}

Expected describe_place(const World& world, const Showing& showing, const std::string& buyer,
                        Time now) {
  msg::QueuePlace out{.showing = showing.details.name,
                      .buyer = buyer,
                      .state = msg::QueueState::admitted,
                      .drawn = true,
                      .opens_at = showing.first_opening(),
                      .showing_state = describe_showing(world, showing, now).state};
  if (showing.has("admit_per_second")) {
    const Queue& queue = queue_for(world, showing);
    const Terms terms = terms_for(world, key_of(showing), now);
    out.drawn = is_drawn(queue, terms, now);
    if (const auto ahead = ahead_of(queue, buyer)) {
      const Time others = std::ssize(queue.waiting) - 1;
      out.state = msg::QueueState::waiting;
      out.ahead = out.drawn ? *ahead : others;
      out.estimated_wait_ms = wait_behind(out.drawn ? *ahead : others / 2, terms, now);
    } else if (is_admitted(queue, buyer, now)) {
      out.expires_at = queue.admitted_until.at(buyer);
    } else if (queue.admitted_until.contains(buyer)) {
      out.state = msg::QueueState::lapsed;
    } else {
      return Objections{refusal_in(showing, Status::not_in_queue)};
    }
  }
  const msg::Counts counts = counts_of(world, showing);
  if (counts.free == 0 && counts.locked == 0) out.state = msg::QueueState::sold_out;
  return out;
}

Objections join(World& world, const Showing& showing, const std::string& buyer, const Call& call) {
  const bool has_queue = showing.has("admit_per_second");
  const Queue& before = queue_for(world, showing);
  if (has_queue && (ahead_of(before, buyer) || is_admitted(before, buyer, call.now))) return {};
  Objections objections;
  object_to_bans(world, buyer, "", call.now, objections);
  if (has_queue && call.at_capacity) objections.push_back({Status::at_capacity, *call.at_capacity});
  if (!has_queue || !objections.empty()) return objections;

  Queue& queue = world.queues[key_of(showing)];
  const Terms terms = terms_for(world, key_of(showing), call.now);
  queue.waiting.push_back(buyer);
  if (is_drawn(queue, terms, call.now)) {
    queue.is_settled = true;
    if (queue.waiting.size() == 1 && can_admit(queue, terms, call.now)) {
      admit_next(queue, terms, call.now);
    }
    return {};
  }
  // No reply fits an engine that drew no place, or one outside the line.
  if (call.drawn_place.value_or(UINT32_MAX) >= queue.waiting.size()) {
    return only(Status::internal_error);
  }
  std::swap(queue.waiting[call.drawn_place.value_or(0)], queue.waiting.back());
  return {};
}

}  // namespace

const Queue& queue_for(const World& world, const Showing& showing) {
  static const Queue kUnjoined;
  const auto found = world.queues.find(key_of(showing));
  return found == world.queues.end() ? kUnjoined : found->second;
}

const Order& add_order(World& world, const Order& order) {
  for (const Showing* showing : world.showings_of(order)) {
    const auto queue = world.queues.find(key_of(*showing));
    if (!showing->has("admit_per_second") || queue == world.queues.end()) continue;
    queue->second.yet_to_order.erase(order.buyer);
  }
  recount_set_aside(world, order, &msg::Counts::free, tally_of(order.state));
  world.orders.emplace_back(order).number = ++world.orders_made;
  world.orders.back().refunds_before = world.refunds_made.size();
  return world.orders.back();
}

void object_to_queue_jumping(const World& world, const Showing& showing, const std::string& buyer,
                             Time now, Objections& objections) {
  if (!showing.has("admit_per_second") || showing.has_closed(now)) return;
  // Nobody is admitted before the opening, so a presale does not wait for that.
  if (now < showing.first_opening()) return;
  const Queue& queue = queue_for(world, showing);
  if (is_admitted(queue, buyer, now)) return;
  const auto ahead = ahead_of(queue, buyer);
  const Time wait = ahead ? wait_behind(*ahead, terms_for(world, key_of(showing), now), now) : 0;
  objections.push_back(refusal_in(showing, Status::not_admitted,
                                  {.limit = "admit_per_second", .retry_after_ms = wait}));
}

Expected expect(World& world, const msg::JoinQueue& request, const Call& call) {
  return with_open_showing(world, request.showing, call.now, [&](const Showing& showing) {
    const Objections objections = join(world, showing, request.buyer, call);
    return objections.empty() ? describe_place(world, showing, request.buyer, call.now)
                              : objections;
  });
}

Expected expect(World& world, const msg::GetQueuePlace& request, const Call& call) {
  return with_open_showing(world, request.showing, call.now, [&](const Showing& showing) {
    return describe_place(world, showing, request.buyer, call.now);
  });
}

Expected expect(World& world, const msg::GetQueue& request, const Call& call) {
  return with_open_showing(world, request.showing, call.now, [&](const Showing& showing) {
    msg::Queue out{.showing = request.showing,
                   .group = key_of(showing).group,
                   .drawn = true,
                   .showing_state = describe_showing(world, showing, call.now).state};
    if (!showing.has("admit_per_second")) return out;
    const Queue& queue = queue_for(world, showing);
    const Terms terms = terms_for(world, key_of(showing), call.now);
    out.admit_per_second = terms.per_second;
    out.drawn = is_drawn(queue, terms, call.now);
    out.waiting = queue.waiting.size();
    for (const std::string& buyer : queue.buyers()) {
      out.admitted += is_admitted(queue, buyer, call.now);
      ++out.joined;
    }
    return out;
  });
}

bool owes_admission(const World& world, Time now) {
  return std::ranges::any_of(world.queues, [&](const auto& each) {
    return !each.second.waiting.empty() &&
           can_admit(each.second, terms_for(world, each.first, now), now);
  });
}

Result<void> follow_timer(World& world, const engine::BuyersAdmitted& made, const Step& step) {
  const Time now = to_ms(step.now);
  Queue& queue = world.queues[key_of(made.queue)];
  const Terms terms = terms_for(world, key_of(made.queue), now);
  if (!can_admit(queue, terms, now) || made.buyer.view() != queue.waiting.front()) {
    return Error{"a buyer was admitted out of turn, off the pace, or with no seat to buy"};
  }
  admit_next(queue, terms, now);
  return {};
}

Result<void> follow_timer(World& world, const engine::QueueDropped& dropped, const Step& step) {
  const QueueKey key = key_of(dropped.queue);
  const auto could_use_it = [&](const Showing& showing) {
    const msg::Showing& details = showing.details;
    return !showing.has_closed(to_ms(step.now)) &&
           (key == QueueKey{details.name} || key == QueueKey{"", details.venue, details.group});
  };
  if (std::ranges::any_of(world.showings, could_use_it) || world.queues.erase(key) == 0) {
    return Error{"a waiting room was dropped that a sale could still use"};
  }
  return {};
}

}  // namespace usher::model
