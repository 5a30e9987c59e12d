#include "engine/showings/policy.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/money.hpp"
#include "engine/limits.hpp"
#include "engine/records/encoding.hpp"

namespace usher::engine {
namespace {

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

Result<void> parse_setting(std::string_view text, std::optional<std::uint32_t>& value) {
  value.reset();
  if (text == "none" || parse_setting(text, value.emplace())) return {};
  return Error{fmt::format("'{}' is neither a whole number above zero nor none", text)};
}

template <NamedEnum Choice>
Result<void> parse_setting(std::string_view text, Choice& value) {
  const auto [first, second] = names_of(value);
  if (text != first && text != second) {
    return Error{fmt::format("'{}' is neither {} nor {}", text, first, second)};
  }
  value = static_cast<Choice>(text == second);
  return {};
}

Result<void> parse_setting(std::string_view text, Allowance& value) {
  value = {};
  if (text == "none") return {};
  if (text.ends_with('%')) {
    // A percentage is written like an amount with two decimals.
    const auto share = parse_amount(text.substr(0, text.size() - 1), kNoCurrency);
    if (share && share->minor > 0 && share->minor <= Allowance::kWhole) {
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
std::string format_setting(std::optional<std::uint32_t> value) {
  return value ? std::to_string(*value) : "none";
}
std::string format_setting(NamedEnum auto value) { return std::string(msg::name_of(value)); }
std::string format_setting(const Allowance& value) {
  if (value.hundredths_of_percent > 0)
    return fmt::format("{}%", value.hundredths_of_percent / 100.0);
  return value.count > 0 ? std::to_string(value.count) : "none";
}

}  // namespace

Result<Policy> preset_policy(std::string_view name) {
  if (name.empty()) return Policy{};
  if (name == "cinema") {
    return policy_from({{"seats_per_order", "6"},
                        {"seats_per_buyer", "10%"},
                        {"locks_per_second", "2"},
                        {"abandon_limit", "5"},
                        {"abandon_pause", "10m"},
                        {"turnaround", "20m"}});
  }
  if (name == "concert") {
    return policy_from({{"seats_per_order", "4"},
                        {"seats_per_buyer", "4"},
                        {"seats_per_device", "8"},
                        {"locks_per_second", "2"},
                        {"abandon_limit", "3"},
                        {"abandon_pause", "10m"}});
  }
  if (name == "study-room") {
    return policy_from({{"seats_per_order", "1"},
                        {"seats_per_buyer", "1"},
                        {"locks_per_second", "2"},
                        {"check_in_before", "10m"},
                        {"check_in_after", "30m"},
                        {"away_time", "30m"},
                        {"overlap", "refuse"},
                        {"time_per_day", "8h"},
                        {"no_show_limit", "3"},
                        {"no_show_pause", "72h"}});
  }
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

Result<void> check_policy(const Policy& policy) {
  if (policy.abandon_limit && !policy.abandon_pause) {
    return Error{"abandon_limit needs an abandon_pause, such as 10m"};
  }
  if (policy.no_show_limit && !policy.no_show_pause) {
    return Error{"no_show_limit needs a no_show_pause, such as 72h"};
  }
  if (policy.check_in_after == Duration::zero() || policy.away_time == Duration::zero()) {
    return Error{"check_in_after and away_time must be longer than zero, or none"};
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
    if (set_policy_key(policy, setting.key, setting.value)) continue;
    return from_later_release(fmt::format("the policy setting {}={}", setting.key, setting.value));
  }
  return policy;
}

}  // namespace usher::engine
