#include "engine/showings/policy.hpp"

#include <fmt/format.h>

#include "base/split.hpp"
#include "engine/records/encoding.hpp"

namespace usher::engine {
namespace {

Result<void> parse_setting(std::string_view text, Duration& value) {
  USHER_TRY_LET(parsed, parse_duration(text));
  if (parsed == Duration::zero()) return Error{"it must be longer than zero"};
  value = parsed;
  return {};
}

Result<void> parse_setting(std::string_view text, std::optional<Duration>& value) {
  value.reset();
  if (text == "none") return {};
  USHER_TRY_LET(parsed, parse_duration(text));
  value = parsed;
  return {};
}

Result<void> parse_setting(std::string_view text, std::uint32_t& value) {
  value = parse_number<std::uint32_t>(text).value_or(0);
  if (value == 0) return Error{fmt::format("'{}' is not a whole number above zero", text)};
  return {};
}

Result<void> parse_setting(std::string_view text, std::optional<std::uint32_t>& value) {
  value.reset();
  if (text == "none" || parse_setting(text, value.emplace())) return {};
  return Error{fmt::format("'{}' is neither a whole number above zero nor none", text)};
}

template <NamedEnum Choice>
Result<void> parse_setting(std::string_view text, Choice& value) {
  const auto names = names_of(value);
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) {
    return Error{fmt::format("'{}' is neither {}", text, fmt::join(names, " nor "))};
  }
  value = static_cast<Choice>(found - names.begin());
  return {};
}

Result<void> parse_setting(std::string_view text, std::optional<Instant>& value) {
  value.reset();
  if (text == "none") return {};
  USHER_TRY_LET(parsed, parse_instant(text));
  value = parsed;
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
std::string format_setting(Instant value) { return format_instant(value); }
std::string format_setting(std::uint32_t value) { return std::to_string(value); }
std::string format_setting(NamedEnum auto value) { return std::string(msg::name_of(value)); }
std::string format_setting(const Allowance& value) {
  if (value.hundredths_of_percent > 0)
    return fmt::format("{}%", value.hundredths_of_percent / 100.0);
  return value.count > 0 ? std::to_string(value.count) : "none";
}

template <class T>
std::string format_setting(const std::optional<T>& value) {
  return value ? format_setting(*value) : "none";
}

template <class T, Combine How>
Result<void> parse_key(const PolicyKey<T, How>& key, std::string_view text, Policy& policy) {
  USHER_TRY(parse_setting(text, policy.*key.field));
  if constexpr (std::is_same_v<T, std::uint32_t> || std::is_same_v<T, Limit>) {
    if (policy.*key.field > key.options.most)
      return Error{fmt::format("it can be at most {}", key.options.most)};
  }
  return {};
}

}  // namespace

Result<Policy> preset_policy(std::string_view name) {
  if (name.empty()) return Policy{};
  const auto preset = name == "cinema"       ? &KeyOptions::cinema
                      : name == "concert"    ? &KeyOptions::concert
                      : name == "study-room" ? &KeyOptions::study_room
                                             : nullptr;
  if (preset == nullptr) {
    return Error{
        fmt::format("there is no policy '{}': choose cinema, concert or study-room", name)};
  }
  Policy policy;
  for_each_key([&](const auto& key) {
    const std::string_view value = key.options.*preset;
    USHER_CHECK(value.empty() || parse_key(key, value, policy).ok());
  });
  return policy;
}

Result<void> set_policy_key(Policy& policy, std::string_view name, std::string_view value) {
  std::vector<std::string_view> names;
  std::optional<Result<void>> parsed;
  for_each_key([&](const auto& key) {
    names.push_back(key.name);
    if (key.name == name) parsed = parse_key(key, value, policy);
  });
  if (!parsed) {
    return Error{
        fmt::format("there is no policy key '{}': the keys are {}", name, fmt::join(names, ", "))};
  }
  if (!*parsed) return Error{fmt::format("{}: {}", name, parsed->error().message)};
  return {};
}

Result<void> check_policy(const Policy& policy) {
  if (policy.abandon_limit && !policy.abandon_pause) {
    return Error{"abandon_limit needs an abandon_pause, such as 10m"};
  }
  if (policy.no_show_limit && !policy.no_show_pause) {
    return Error{"no_show_limit needs a no_show_pause, such as 72h"};
  }
  std::vector<std::string_view> names;

  for_each_key([&]<class T, Combine How>(const PolicyKey<T, How>& key) {
    if constexpr (std::is_same_v<T, OptionalTime>) {
      if (key.options.above_zero && policy.*key.field == Duration::zero())
        names.push_back(key.name);
    }
  });
  if (names.empty()) return {};
  return Error{fmt::format("{} must be longer than zero, or none", fmt::join(names, " and "))};
}

std::vector<PolicySetting> settings_of(const Policy& policy) {
  std::vector<PolicySetting> settings;
  for_each_key([&](const auto& key) {
    settings.push_back({std::string(key.name), format_setting(policy.*key.field)});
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
