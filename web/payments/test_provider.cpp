// A payment provider that moves no money. Its reports take the same way as a real provider's.

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/money.hpp"
#include "client/cpp/unpaid.hpp"
#include "web/payments/callback.hpp"

namespace usher::web {
namespace {

// A pretended payment of an order's total, less an exchange's credit.
struct TestCharge {
  // The reference is made of the order's id and the suffix, so a repeat is the same payment.
  TestCharge(const msg::Order& paid_for, std::string_view suffix)
      : order(paid_for.order),
        payment(fmt::format("test-{}-{}", to_string(order), suffix)),
        amount(format_amount(Amount{paid_for.total - paid_for.credit}, paid_for.currency)),
        currency(paid_for.currency) {}

  // Signs a callback of this type, as a provider would, and hands it to the code that takes theirs.
  HttpReply report(std::string_view type, client::Client& engine) const {
    // It never leaves the process.
    static const webhooks::Secrets kSecrets{webhooks::random_secret()};
    const Instant now = SystemClock().wall();
    const json::object data{{"order", to_string(order)},
                            {"payment", payment},
                            {"amount", amount},
                            {"currency", currency},
                            {"provider", "test"}};
    const std::string body = json::serialize(
        json::object{{"type", type}, {"timestamp", format_instant(now)}, {"data", data}});
    return receive_callback(kSecrets, webhooks::sign(kSecrets, payment, now, body), body, engine);
  }

  json::object describe(const json::value& result) const {
    return {{"payment", payment}, {"amount", amount}, {"result", result}};
  }

  Uuid order;
  std::string payment;
  std::string amount;
  std::string currency;
};

// When a late payment is reported, unless the order's deadline moves.
Instant time_to_pay_late(const msg::Order& order) {
  constexpr Duration kLateness{500};
  // The engine's clock may be behind this machine's.
  return std::max(instant_from_ms(order.expires_at), SystemClock().wall()) + kLateness;
}

// Reports test payments once their orders' deadlines have passed. It holds them only in memory.
// Thread-safe.
class LatePayer {
 public:
  explicit LatePayer(const client::Options& engine) : engine_(engine) {}

  // False if too many are waiting. A charge that already waits is not added again.
  bool add(const TestCharge& charge, Instant due) {
    constexpr std::size_t kMaxWaiting = 1000;
    const std::lock_guard lock(mutex_);
    const auto is_same = [&](const Waiting& one) { return one.charge.payment == charge.payment; };
    if (std::ranges::any_of(waiting_, is_same)) return true;
    if (waiting_.size() >= kMaxWaiting) return false;
    waiting_.push_back({charge, due});
    if (!thread_.joinable()) {
      thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }
    added_.notify_one();
    return true;
  }

 private:
  struct Waiting {
    TestCharge charge;
    Instant due;
    int failures = 0;
  };

  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (added_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
      const auto at = std::ranges::min_element(waiting_, {}, &Waiting::due) - waiting_.begin();
      Waiting next = waiting_[at];
      if (SystemClock().wall() < next.due) {
        const std::size_t count = waiting_.size();
        added_.wait_until(lock, stop, next.due, [&] { return waiting_.size() != count; });
        continue;
      }
      lock.unlock();
      const std::optional<Instant> again = try_to_pay(next);
      lock.lock();
      if (again) {
        next.due = *again;
        waiting_[at] = std::move(next);
      } else {
        waiting_.erase(waiting_.begin() + at);
      }
    }
  }

  // Gives the time to try again, if that is needed.
  std::optional<Instant> try_to_pay(Waiting& waiting) {
    constexpr std::chrono::seconds kRetryPause{2};
    constexpr int kMaxFailures = 30;
    const auto order = engine_.call(msg::GetOrder{waiting.charge.order});
    // It was renewed, which its policy allows only for so long.
    if (order && client::is_unpaid(*order)) return time_to_pay_late(*order);
    const bool has_ended = order || order.error().is(msg::Status::unknown_order);
    if (has_ended && waiting.charge.report(kPaymentSucceeded, engine_).status < 500)
      return std::nullopt;
    if (++waiting.failures == kMaxFailures) return std::nullopt;
    return SystemClock().wall() + kRetryPause;
  }

  client::Client engine_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  // Only the thread removes any, so a position in it lasts while the mutex is let go.
  std::vector<Waiting> waiting_;
  // Last, so that it ends before the rest.
  std::jthread thread_;
};

Result<json::array, HttpReply> charge_late(const msg::Order& order, LatePayer& late_payer) {
  const TestCharge charge(order, "late");
  const Instant due = time_to_pay_late(order);
  if (!late_payer.add(charge, due))
    return busy("too many late test payments wait: try again later");
  json::array payments;
  payments.emplace_back(charge.describe("pending")).as_object()["pays_at"] = format_instant(due);
  return payments;
}

Result<json::array, HttpReply> charge_now(const msg::Order& order, std::string_view outcome,
                                          client::Client& engine) {
  const bool fails = outcome == "fail";
  std::vector<TestCharge> charges{{order, fails ? "declined" : "1"}};
  if (outcome == "twice") charges.emplace_back(order, "2");
  json::array payments;
  for (const TestCharge& charge : charges) {
    HttpReply reply = charge.report(fails ? kPaymentFailed : kPaymentSucceeded, engine);
    if (reply.status != 200) return reply;
    payments.emplace_back(charge.describe(json::parse(*reply.body).at("result")));
  }
  return payments;
}

// The dispatcher has checked who may pay for this order.
HttpReply make_test_payment(Call& call, LatePayer& late_payer) {
  constexpr std::array<std::string_view, 4> kOutcomes{"succeed", "fail", "late", "twice"};
  const api::Input input = call.input();
  const std::string outcome = input.has("outcome") ? input.text("outcome") : "succeed";
  if (std::ranges::count(kOutcomes, outcome) == 0) {
    return Error{fmt::format("outcome: give one of {}", fmt::join(kOutcomes, ", "))};
  }
  USHER_TRY_LET(order, call.engine.call(msg::GetOrder{input.id("order")}));
  const bool is_repeat = order.state == msg::OrderState::sold &&
                         order.payment == TestCharge(order, "1").payment &&
                         (outcome == "succeed" || outcome == "twice");
  if (!client::is_unpaid(order) && !is_repeat) {
    return client::Failure::refused(
        order.state == msg::OrderState::expired ? msg::Status::expired : msg::Status::wrong_state,
        {fmt::format("the order is {}, so there is nothing to pay", msg::name_of(order.state))});
  }
  USHER_TRY_LET(payments, outcome == "late" ? charge_late(order, late_payer)
                                            : charge_now(order, outcome, call.engine));
  return json::object{{"test", true},
                      {"notice", "This is a test payment: no money moves."},
                      {"outcome", outcome},
                      {"order", to_string(order.order)},
                      {"payments", payments}};
}

}  // namespace

HttpRoute test_payment_route(const client::Options& engine) {
  const auto late_payer = std::make_shared<LatePayer>(engine);
  return {api::endpoints::kMakeTestPayment,
          [=](Call& call) { return make_test_payment(call, *late_payer); }, RunsOn::fiber};
}

}  // namespace usher::web
