#include "web/payments/late_payer.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/clock.hpp"
#include "client/cpp/unpaid.hpp"
#include "web/payments/callback.hpp"

namespace usher::web {
namespace {

constexpr Duration kLateness{500};
constexpr Duration kLateRetryPause = std::chrono::seconds(2);
constexpr int kMaxLateFailures = 30;

}  // namespace

LatePayer::LatePayer(const client::Options& engine, webhooks::Secrets secrets)
    : engine_(engine), secrets_(std::move(secrets)) {}

Instant LatePayer::time_to_pay(const msg::Order& order) {
  // The engine's clock may be behind this machine's.
  return std::max(instant_from_ms(order.expires_at), SystemClock().wall()) + kLateness;
}

bool LatePayer::add(const TestCharge& charge, Instant due) {
  const std::lock_guard lock(mutex_);
  const auto is_same = [&](const Waiting& other) { return other.charge.payment == charge.payment; };
  if (std::ranges::any_of(waiting_, is_same)) return true;
  if (waiting_.size() >= kMaxWaiting) return false;
  waiting_.push_back({charge, due});
  if (!thread_.joinable()) {
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }
  added_.notify_one();
  return true;
}

void LatePayer::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    const auto position = std::ranges::min_element(waiting_, {}, &Waiting::due) - waiting_.begin();
    Waiting next = waiting_[position];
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
      waiting_[position] = std::move(next);
    } else {
      waiting_.erase(waiting_.begin() + position);
    }
  }
}

std::optional<Instant> LatePayer::try_to_pay(Waiting& waiting) {
  const auto order = engine_.call(msg::GetOrder{waiting.charge.order});
  // It was renewed, which its policy allows only for so long.
  if (order && client::is_unpaid(*order)) return time_to_pay(*order);
  const bool has_ended = order || order.error().is(msg::Status::unknown_order);
  if (has_ended && waiting.charge.report(kPaymentSucceeded, secrets_, engine_).status < 500) {
    return std::nullopt;
  }
  if (++waiting.failures == kMaxLateFailures) return std::nullopt;
  return SystemClock().wall() + kLateRetryPause;
}

}  // namespace usher::web
