#include "engine/showings/policy.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/money.hpp"
#include "engine/encoding.hpp"
#include "engine/limits.hpp"

namespace usher::engine {
namespace {

constexpr std::uint32_t kWholeShare = 10'000;

Result<void> parse_setting(std::string_view text, Duration& value) {
  const auto parsed = parse_duration(text);
  USHER_TRY(parsed);
  if (*parsed == Duration::zero()) return Error{"it must be longer than zero"};
  value = *parsed;
  return {};
}

Result<void> parse_setting(std::string_view text, std::optional<Duration>& value) {
  value.reset();
  if (text == "none") return {};
  const auto parsed = parse_duration(text);
  USHER_TRY(parsed);
  value = *parsed;
  return {};
}

Result<void> parse_setting(std::string_view text, std::uint32_t& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value == 0) {
    return Error{fmt::format("'{}' is not a whole number above zero", text)};
  }
  return {};
}

Result<void> parse_setting(std::string_view text, LatePayment& value) {
  if (text != "retake" && text != "refund") {
    return Error{fmt::format("'{}' is neither retake nor refund", text)};
  }
  value = text == "retake" ? LatePayment::retake : LatePayment::refund;
  return {};
}

Result<void> parse_setting(std::string_view text, Allowance& value) {
  value = {};
  if (text == "none") return {};
  if (text.ends_with('%')) {
    // A percentage is written like an amount with two decimals.
    const auto share = parse_amount(text.substr(0, text.size() - 1), kNoCurrency);
    if (share && share->minor > 0 && share->minor <= kWholeShare) {
      value.hundredths_of_percent = static_cast<std::uint32_t>(share->minor);
      return {};
    }
  } else if (parse_setting(text, value.count)) {
    return {};
  }
  return Error{fmt::format("'{}' is not a count like 4, a share like 10%, or none", text)};
}

std::string format_setting(Duration value) { return format_duration(value); }
std::string format_setting(std::optional<Duration> value) {
  return value ? format_duration(*value) : "none";
}
std::string format_setting(std::uint32_t value) { return std::to_string(value); }
std::string format_setting(LatePayment value) {
  return value == LatePayment::retake ? "retake" : "refund";
}
std::string format_setting(const Allowance& value) {
  if (value.hundredths_of_percent > 0)
    return fmt::format("{}%", value.hundredths_of_percent / 100.0);
  return value.count > 0 ? std::to_string(value.count) : "none";
}

}  // namespace

std::optional<std::uint32_t> Allowance::seats_of(std::uint32_t capacity) const {
  if (count > 0) return count;
  if (hundredths_of_percent == 0) return std::nullopt;
  return std::max<std::uint64_t>(1, std::uint64_t{capacity} * hundredths_of_percent / kWholeShare);
}

Result<Policy> preset_policy(std::string_view name) {
  if (name.empty()) return Policy{};
  if (name == "cinema")
    return policy_from(
        {{"seats_per_order", "6"}, {"seats_per_buyer", "10%"}, {"turnaround", "20m"}});
  if (name == "concert") return policy_from({{"seats_per_order", "4"}, {"seats_per_buyer", "4"}});
  if (name == "study-room")
    return policy_from({{"seats_per_order", "1"}, {"seats_per_buyer", "1"}});
  return Error{fmt::format("there is no policy '{}': choose cinema, concert or study-room", name)};
}

Result<void> set_policy_key(Policy& policy, std::string_view key, std::string_view value) {
  std::vector<std::string_view> keys;
  std::optional<Result<void>> parsed;
  for_each_field(policy, [&](std::string_view name, auto& field) {
    keys.push_back(name);
    if (name == key) parsed = parse_setting(value, field);
  });
  if (!parsed) {
    return Error{
        fmt::format("there is no policy key '{}': the keys are {}", key, fmt::join(keys, ", "))};
  }
  if (!*parsed) return Error{fmt::format("{}: {}", key, parsed->error().message)};
  if (policy.seats_per_order > kMaxTicketsPerOrder) {
    return Error{fmt::format("seats_per_order: it can be at most {}", kMaxTicketsPerOrder)};
  }
  return {};
}

std::vector<PolicySetting> settings_of(const Policy& policy) {
  std::vector<PolicySetting> settings;
  for_each_field(policy, [&](const char* name, const auto& field) {
    settings.push_back({name, format_setting(field)});
  });
  return settings;
}

Result<Policy> policy_from(const std::vector<PolicySetting>& settings) {
  Policy policy;
  for (const PolicySetting& setting : settings) {
    USHER_TRY(set_policy_key(policy, setting.key, setting.value));
  }
  return policy;
}

void OrderTerms::tighten(const Policy& policy, std::uint32_t capacity) {
  lock_time = std::min(lock_time, policy.lock_time);
  pay_time = std::min(pay_time, policy.pay_time);
  max_lock_time = std::min(max_lock_time, policy.max_lock_time);
  retake_late = retake_late && policy.late_payment == LatePayment::retake;
  seats_per_order = std::min(seats_per_order, policy.seats_per_order);
  if (const auto seats = policy.seats_per_buyer.seats_of(capacity)) {
    seats_per_buyer = std::min(*seats, seats_per_buyer.value_or(UINT32_MAX));
  }
}

}  // namespace usher::engine
