// Every operation of the engine, as two pure functions.
//
// decide() checks a request and says what should happen. Once that is done, answer() describes the
// outcome from the state alone, so a resend gets its answer by the same code as the first request.
// A query needs no decide(). The generated rules.hpp declares both for each operation of the
// schema, so one that is missing does not link. Only the exceptions are here.
#pragma once

#include "engine/rules.hpp"
#include "schemas/writers.hpp"

namespace usher::engine {

bool has_hashed_fields(const auto& request) {
  return !request.device.empty() || !request.identity.empty() || !request.address.empty();
}

// These queries first record the end of an order that is overdue.
Verdict decide(const State&, const msg::GetOrder&, const Context&);
Verdict decide(const State&, const msg::GetHistory&, const Context&);
Verdict decide(const State&, const msg::GetTickets&, const Context&);
Verdict decide(const State&, const msg::GetWaitlistPlace&, const Context&);

// These need to know who asks, or what the server's limits and zones are.
Answered answer(const State&, const msg::CheckChanges&, const Context&, msg::ChangeOutcomes& out);
Answered answer(const State&, const msg::UpdateShowing&, const Context&, msg::Showing& out);
Answered answer(const State&, const msg::GetChangeSet&, const Context&, msg::ChangeSet& out);

// The part of the answer that the change itself wipes out. It is for a request that was not
// refused.
void answer_before(const State&, const msg::BlockSeats&, msg::BlockedShowings& out);
void answer_before(const State&, const msg::UnblockSeats&, msg::BlockedShowings& out);
void answer_before(const State&, const msg::ClearAlert&, msg::Alert& out);

// An order is written straight into the reply, which is thrown away if these refuse. A request
// whose decision was about an order is answered with that one, and needs no answer().
void answer_with_order(const State&, OrderHandle order, msg::OrderWriter out);
Answered answer_with_order(const State&, const Uuid& order, msg::OrderWriter out);
Answered answer_with_archived_order(const State&, const StoredPayment& payment,
                                    msg::OrderWriter out);

// But for these three, an operation on an order is answered with that order, or the one that it
// makes.
Answered answer(const State&, const msg::Book&, msg::OrderWriter out);
Answered answer(const State&, const msg::Sell&, msg::OrderWriter out);
Answered answer(const State&, const msg::Extend&, msg::OrderWriter out);
Answered answer(const State& state, const auto& request, msg::OrderWriter out) {
  if constexpr (requires { request.new_order; })
    return answer_with_order(state, request.new_order, out);
  return answer_with_order(state, request.order, out);
}

}  // namespace usher::engine
