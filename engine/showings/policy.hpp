#pragma once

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

// A number of seats, or a share of a showing's capacity. With neither there is no limit.
struct Allowance {
  std::uint32_t count = 0;
  std::uint32_t hundredths_of_percent = 0;

  // A share is rounded down, but to no less than one seat.
  std::optional<std::uint32_t> seats_of(std::uint32_t capacity) const;
};

// A showing's durations and limits. Each field's name is its key.
struct Policy {
  Duration lock_time = std::chrono::minutes(5);
  Duration pay_time = std::chrono::minutes(15);
  Duration max_lock_time = std::chrono::minutes(30);
  LatePayment late_payment = LatePayment::retake;
  std::uint32_t seats_per_order = 10;
  Allowance seats_per_buyer;
  // No other showing in the hall may come nearer than this.
  std::optional<Duration> turnaround;
};
BOOST_DESCRIBE_STRUCT(Policy, (),
                      (lock_time, pay_time, max_lock_time, late_payment, seats_per_order,
                       seats_per_buyer, turnaround))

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
std::vector<PolicySetting> settings_of(const Policy& policy);
Result<Policy> policy_from(const std::vector<PolicySetting>& settings);

// The terms for an order over several showings: the strictest of each value.
struct OrderTerms {
  Duration lock_time = kMaxDuration;
  Duration pay_time = kMaxDuration;
  Duration max_lock_time = kMaxDuration;
  bool retake_late = true;
  std::uint32_t seats_per_order = UINT32_MAX;
  std::optional<std::uint32_t> seats_per_buyer;

  void tighten(const Policy& policy, std::uint32_t capacity);
};

}  // namespace usher::engine
