#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>

#include "base/result.hpp"
#include "base/time.hpp"

namespace usher::engine {

enum class LatePayment : std::uint8_t { retake, refund };
enum class LimitScope : std::uint8_t { showing, group };
enum class CheckInBy : std::uint8_t { anyone, door };
enum class Overlap : std::uint8_t { allow, refuse };

using Choices = std::array<std::string_view, 2>;
constexpr Choices names_of(LatePayment) { return {"retake", "refund"}; }
constexpr Choices names_of(LimitScope) { return {"showing", "group"}; }
constexpr Choices names_of(CheckInBy) { return {"anyone", "door"}; }
constexpr Choices names_of(Overlap) { return {"allow", "refuse"}; }

// A number of seats, or a share of a showing's capacity. With neither there is no limit.
struct Allowance {
  static constexpr std::uint32_t kWhole = 10'000;

  std::uint32_t count = 0;
  std::uint32_t hundredths_of_percent = 0;

  std::uint32_t share_of(std::uint32_t capacity) const {
    return std::uint64_t{capacity} * hundredths_of_percent / kWhole;
  }
  // A share is rounded down, but to no less than one whole order.
  std::optional<std::uint32_t> seats_of(std::uint32_t capacity,
                                        std::uint32_t seats_per_order) const {
    if (count > 0) return count;
    if (hundredths_of_percent == 0) return std::nullopt;
    return std::max(seats_per_order, share_of(capacity));
  }
};

// A showing's durations and limits. Each field's name is its key.
struct Policy {
  Duration lock_time = std::chrono::minutes(5);
  Duration pay_time = std::chrono::minutes(15);
  Duration max_lock_time = std::chrono::minutes(30);
  LatePayment late_payment = LatePayment::retake;
  std::uint32_t seats_per_order = 10;
  Allowance seats_per_buyer;
  Allowance seats_per_device;
  Allowance seats_per_identity;
  Allowance seats_per_address;
  LimitScope limit_scope = LimitScope::showing;
  std::optional<std::uint32_t> locks_per_second;
  std::optional<std::uint32_t> abandon_limit;
  std::optional<Duration> abandon_pause;
  std::optional<std::uint32_t> admit_per_second;
  Duration admit_time = std::chrono::minutes(10);
  // No other showing in the hall may come nearer than this.
  std::optional<Duration> turnaround;
  std::optional<Duration> check_in_before;
  std::optional<Duration> check_in_after;
  std::optional<Duration> away_time;
  CheckInBy check_in_by = CheckInBy::anyone;
  Overlap overlap = Overlap::allow;
  std::optional<Duration> time_per_day;
  std::optional<std::uint32_t> no_show_limit;
  std::optional<Duration> no_show_pause;
  std::optional<Duration> cancel_before;
  std::optional<Duration> remind_before = std::chrono::minutes(5);
  // How long before the start a ticket admits.
  std::optional<Duration> entry_before = std::chrono::hours(12);

  bool takes_check_in() const { return check_in_before || check_in_after; }
};
BOOST_DESCRIBE_STRUCT(Policy, (),
                      (lock_time, pay_time, max_lock_time, late_payment, seats_per_order,
                       seats_per_buyer, seats_per_device, seats_per_identity, seats_per_address,
                       limit_scope, locks_per_second, abandon_limit, abandon_pause,
                       admit_per_second, admit_time, turnaround, check_in_before, check_in_after,
                       away_time, check_in_by, overlap, time_per_day, no_show_limit, no_show_pause,
                       cancel_before, remind_before, entry_before))

// Lowers a limit to another. An empty one is no limit.
template <class T>
void tighten(std::optional<T>& limit, const std::optional<T>& other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

// Policies are stored as text, so that a new key needs no new disk format.
struct PolicySetting {
  std::string key;
  std::string value;

  bool operator==(const PolicySetting&) const = default;
};
BOOST_DESCRIBE_STRUCT(PolicySetting, (), (key, value))

// An empty name gives the defaults.
Result<Policy> preset_policy(std::string_view name);
Result<void> set_policy_key(Policy& policy, std::string_view key, std::string_view value);
// Refuses keys that make no sense together.
Result<void> check_policy(const Policy& policy);
std::vector<PolicySetting> settings_of(const Policy& policy);
Result<Policy> policy_from(const std::vector<PolicySetting>& settings);

// The terms for an order over several showings: the strictest of each value.
struct OrderTerms {
  Duration lock_time = kMaxDuration;
  Duration pay_time = kMaxDuration;
  Duration max_lock_time = kMaxDuration;
  bool retake_late = true;
  std::uint32_t seats_per_order = UINT32_MAX;

  void tighten(const Policy& policy) {
    lock_time = std::min(lock_time, policy.lock_time);
    pay_time = std::min(pay_time, policy.pay_time);
    max_lock_time = std::min(max_lock_time, policy.max_lock_time);
    retake_late = retake_late && policy.late_payment == LatePayment::retake;
    seats_per_order = std::min(seats_per_order, policy.seats_per_order);
  }
};

}  // namespace usher::engine
