// The audit against replies that the test makes up, so that a server can be made to lie.
#include <map>

#include <gmock/gmock.h>

#include "bench/audits/audits.hpp"
#include "tests/bench/in_place.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::bench {
namespace {

using namespace std::chrono_literals;
using msg::OrderState;
using msg::SeatState;
using msg::Status;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Audit : public ::testing::Test {
 protected:
  Task ask(Pair pair) { return log.begin_lock(Action::lock, pair); }

  OrderNumber grant(const Task& task) {
    const auto& lock = std::get<msg::Lock>(sale.request(task, 1).body);
    orders[task.order] = {
        .order = lock.order,
        .version = 1,
        .buyer = lock.buyer,
        .items = {{.showing = lock.items[0].showing, .seats = lock.items[0].seats}},
        .total = 2 * Sale::kSeatPrice,
        .created_at = to_ms(now),
        .expires_at = to_ms(now + 5min)};
    log.note(task, in_place({.body = orders[task.order]}), false);
    return task.order;
  }

  void refuse(const Task& task, Status status = Status::seat_taken, bool resent = false) {
    log.note(task, in_place({.status = status, .body = msg::Refusal{}}), resent);
  }

  void confirm(const Task& task) {
    msg::Order& order = orders[task.order];
    ++order.version;
    order.expires_at = task.action == Action::renew ? to_ms(now + 5min) : 0;
    if (task.action == Action::checkout) {
      order.state = OrderState::awaiting_payment;
      order.expires_at = to_ms(now + 15min);
    }
    if (task.action == Action::release) order.state = OrderState::released;
    if (task.action == Action::sell) {
      order.state = OrderState::sold;
      order.payment = sale.payment(task.order);
      order.paid = order.total;
    }
    changed = log.note(task, in_place({.body = order}), false);
  }

  std::vector<std::string> history() const {
    Violations violations;
    audit_history(log, now, violations);
    return violations.first;
  }

  // The server shows `orders`, and pair 0 in this state.
  std::vector<std::string> state(SeatState first_pair, Duration audit_takes = 1s) {
    Violations violations;
    StateAudit audit(log, now, violations);
    for (std::uint64_t left = audit.requests(); left > 0; --left) {
      const Task task = audit.next();
      msg::Reply reply{.status = Status::unknown_order, .body = msg::Refusal{}};
      if (task.action == Action::seat_map) {
        const auto bits = static_cast<std::uint8_t>(static_cast<int>(first_pair) * 0b0101);
        reply = {.body = msg::SeatMap{.seat_count = 4, .states = {bits}}};
      } else if (orders.contains(task.order)) {
        reply = {.body = orders[task.order]};
      }
      audit.answered(task, in_place(reply), false);
    }
    audit.finish(now + audit_takes);
    return violations.first;
  }

  Sale sale{7, 1, 4, 1};
  ReplyLog log{sale};
  Instant now = testing::kTestEpoch;
  std::map<OrderNumber, msg::Order> orders;
  bool changed = false;
};

TEST_F(Audit, FindsSeatsGrantedTwice) {
  grant(ask(0));
  now += 4min;
  grant(ask(0));
  EXPECT_THAT(history(), ElementsAre(HasSubstr("while locked by order")));
}

TEST_F(Audit, AShedLockMustHaveChangedNothing) {
  const Task shed = ask(0);
  EXPECT_FALSE(log.note(shed, in_place({.status = Status::busy, .body = msg::Refusal{}}), false));
  EXPECT_THAT(history(), IsEmpty());
  EXPECT_THAT(state(SeatState::free), IsEmpty());

  orders[shed.order] = {};
  EXPECT_THAT(state(SeatState::locked), ElementsAre(HasSubstr("refused as busy, yet the server"),
                                                    HasSubstr("no order of this run")));
}

TEST_F(Audit, FindsSeatsGrantedWithinARenewal) {
  const OrderNumber first = grant(ask(0));
  now += 4min;
  confirm(log.begin(Action::renew, first));
  now += 4min;
  grant(ask(0));
  EXPECT_THAT(history(), ElementsAre(HasSubstr("while locked by order")));
}

TEST_F(Audit, FindsAGrantThatCameBeforeTheRelease) {
  const OrderNumber first = grant(ask(0));
  grant(ask(0));
  confirm(log.begin(Action::release, first));
  EXPECT_THAT(history(), ElementsAre(HasSubstr("while locked by order")));
}

TEST_F(Audit, FindsSoldSeatsGrantedAgainLongAfter) {
  confirm(log.begin(Action::sell, grant(ask(0))));
  now += 1h;
  confirm(log.begin(Action::release, grant(ask(0))));
  EXPECT_THAT(history(), ElementsAre(HasSubstr("while sold to order")));
}

TEST_F(Audit, AcceptsAGrantThatOvertakesTheReplyToTheRelease) {
  const Task release = log.begin(Action::release, grant(ask(0)));
  grant(ask(0));
  confirm(release);
  EXPECT_THAT(history(), IsEmpty());
}

TEST_F(Audit, AcceptsALatePaymentAfterAnotherBuyerCameAndWent) {
  const OrderNumber late = grant(ask(0));
  now += 5min;
  confirm(log.begin(Action::release, grant(ask(0))));
  confirm(log.begin(Action::sell, late));
  EXPECT_THAT(history(), IsEmpty());
  EXPECT_THAT(state(SeatState::sold), IsEmpty());
}

TEST_F(Audit, FindsRefusalsOfSeatsNeverTakenReleasedOrExpired) {
  refuse(ask(0));
  confirm(log.begin(Action::release, grant(ask(0))));
  refuse(ask(0));
  grant(ask(0));
  now += 6min;
  grant(ask(1));
  refuse(ask(0));
  const auto was_free = HasSubstr("while they were free");
  EXPECT_THAT(history(), ElementsAre(was_free, was_free, was_free));
}

TEST_F(Audit, AcceptsARefusalThatOvertakesTheWinnersReply) {
  const Task loser = ask(0);
  const Task winner = ask(0);
  refuse(loser);
  grant(winner);
  EXPECT_THAT(history(), IsEmpty());
}

TEST_F(Audit, AllowsForARenewalWhoseReplyWasLost) {
  const Task renewal = log.begin(Action::renew, grant(ask(0)));
  now += 6min;
  grant(ask(1));
  refuse(ask(0));
  now += 6min;
  refuse(renewal, Status::expired, true);
  EXPECT_THAT(history(), IsEmpty());
}

TEST_F(Audit, FindsALiveLockTreatedAsOver) {
  refuse(log.begin(Action::sell, grant(ask(0))), Status::refund_due);
  EXPECT_THAT(history(), ElementsAre(HasSubstr("before its deadline")));
}

TEST_F(Audit, CountsARenewalAsAChangeOnlyIfTheDeadlineMoves) {
  const OrderNumber order = grant(ask(0));
  confirm(log.begin(Action::renew, order));
  EXPECT_FALSE(changed);
  now += 1ms;
  confirm(log.begin(Action::renew, order));
  EXPECT_TRUE(changed);
}

TEST_F(Audit, FindsALostSaleHoweverOld) {
  const OrderNumber order = grant(ask(0));
  confirm(log.begin(Action::sell, order));
  now += 2h;
  orders.erase(order);
  EXPECT_THAT(state(SeatState::free),
              ElementsAre(HasSubstr("was sold, but they are free"), HasSubstr("is missing")));
}

TEST_F(Audit, FindsALostRenewal) {
  const OrderNumber order = grant(ask(0));
  const msg::Order before = orders[order];
  now += 1s;
  confirm(log.begin(Action::renew, order));
  orders[order] = before;
  EXPECT_THAT(state(SeatState::locked), ElementsAre(HasSubstr("but is until")));
}

TEST_F(Audit, FindsALostCheckout) {
  const OrderNumber order = grant(ask(0));
  const msg::Order before = orders[order];
  confirm(log.begin(Action::checkout, order));
  EXPECT_THAT(state(SeatState::locked), IsEmpty());
  orders[order] = before;
  EXPECT_THAT(state(SeatState::locked), ElementsAre(HasSubstr("confirmed as awaiting_payment")));
}

TEST_F(Audit, HoldsSeatsForTheTimeToPay) {
  confirm(log.begin(Action::checkout, grant(ask(0))));
  now += 10min;
  refuse(ask(0));
  EXPECT_THAT(history(), IsEmpty());
  grant(ask(0));
  EXPECT_THAT(history(), ElementsAre(HasSubstr("while locked by order")));
}

TEST_F(Audit, FindsALimitThatANewBuyerCannotHaveMet) {
  refuse(ask(0), Status::limit_exceeded);
  EXPECT_THAT(history(), IsEmpty());
  sale.use_new_buyers();
  EXPECT_THAT(history(), ElementsAre(HasSubstr("met a limit")));
}

TEST_F(Audit, FindsAnOrderOfAnotherBuyer) {
  orders[grant(ask(0))].buyer = "someone else";
  EXPECT_THAT(state(SeatState::locked), ElementsAre(HasSubstr("has another buyer")));
}

TEST_F(Audit, FindsARefusedOrderThatExists) {
  const Task task = ask(0);
  refuse(task, Status::busy);
  orders[task.order] = {};
  EXPECT_THAT(state(SeatState::locked),
              ElementsAre(HasSubstr("yet the server has it"), HasSubstr("no order of this run")));
}

TEST_F(Audit, LetsALockExpireDuringTheAuditButNotEarly) {
  orders[grant(ask(0))].state = OrderState::expired;
  EXPECT_THAT(state(SeatState::free, 5min), IsEmpty());
  EXPECT_THAT(state(SeatState::free, 4min),
              ElementsAre(HasSubstr("has expired"), HasSubstr("they are free")));
}

TEST_F(Audit, LetsAReleasedOrderBeForgottenAfterAMinute) {
  confirm(log.begin(Action::release, grant(ask(0))));
  orders.clear();
  EXPECT_THAT(state(SeatState::free, 1min), IsEmpty());
  EXPECT_THAT(state(SeatState::free, 59s), ElementsAre(HasSubstr("is missing")));
}

}  // namespace
}  // namespace usher::bench
