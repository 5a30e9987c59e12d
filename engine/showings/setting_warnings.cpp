#include <algorithm>
#include <array>
#include <iterator>

#include <fmt/format.h>

#include "base/iso_4217.hpp"
#include "engine/showings/showing_fields.hpp"

namespace usher::engine {
namespace {

constexpr std::size_t kMostSuggestions = 3;

// Everyday names, and codes that have been replaced.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kOtherNames{
    {{"BYR", "BYN"},
     {"CNH", "CNY"},
     {"NIS", "ILS"},
     {"NTD", "TWD"},
     {"RMB", "CNY"},
     {"RUR", "RUB"},
     {"SFR", "CHF"},
     {"STG", "GBP"},
     {"TRL", "TRY"},
     {"UKP", "GBP"},
     {"WON", "KRW"},
     {"YEN", "JPY"},
     {"YTL", "TRY"},
     {"ZLO", "PLN"}}};

// The list is that of the iso-codes package at the time of the build.
bool is_known_currency(std::string_view code) { return std::ranges::count(kIso4217, code) > 0; }

// The known codes that may have been meant by an unknown one: at most three, and perhaps none.
std::vector<std::string_view> currencies_like(std::string_view code) {
  for (const auto& [name, meant] : kOtherNames) {
    if (name == code) return {meant};
  }
  std::vector<std::string_view> likely;
  const auto add_those = [&](auto&& resembles) {
    if (likely.empty()) std::ranges::copy_if(kIso4217, std::back_inserter(likely), resembles);
  };
  add_those([&](std::string_view known) { return std::ranges::is_permutation(known, code); });
  // The first two letters are the country's.
  add_those([&](std::string_view known) { return known.starts_with(code.substr(0, 2)); });
  likely.resize(std::min(likely.size(), kMostSuggestions));
  return likely;
}

class SettingReview {
 public:
  SettingReview(const std::vector<msg::Setting>& asked, const ShowingSettings& showing)
      : asked_(asked), showing_(showing), policy_(showing.policy) {}

  std::vector<std::string> warnings(bool with_currency) && {
    if (with_currency) review_currency(showing_.details.currency);
    review_time("lock_time", policy_.lock_time);
    review_time("pay_time", policy_.pay_time);
    for_each_key([&]<class T, Combine How>(const PolicyKey<T, How>& key) {
      if constexpr (std::is_same_v<T, Allowance>) review_limit(key.name, policy_.*key.field);
    });
    review_needs();
    return std::move(warnings_);
  }

 private:
  bool is_named(std::string_view key) const {
    return std::ranges::count(asked_, key, &msg::Setting::key) > 0;
  }

  void review_currency(std::string_view code) {
    const auto is_free = [](Amount price) { return price == Amount{}; };
    if (code == kNoCurrency && !std::ranges::all_of(showing_.details.prices, is_free)) {
      warnings_.emplace_back(
          "the prices have no currency, so a payment that names one will be due back: create the "
          "showing with a currency, such as EUR");
    }
    if (is_known_currency(code)) return;
    const std::vector<std::string_view> likely = currencies_like(code);
    warnings_.push_back(fmt::format(
        "{0} is not a known ISO 4217 code, and a payment in any currency but {0} will be due "
        "back{1}",
        code, likely.empty() ? "" : fmt::format(": did you mean {}?", fmt::join(likely, " or "))));
  }

  void review_time(std::string_view key, Duration time) {
    if (time <= policy_.max_lock_time || !(is_named(key) || is_named("max_lock_time"))) return;
    warnings_.push_back(fmt::format(
        "{0}={1} is cut short by max_lock_time={2}, an order's whole unpaid life: raise "
        "max_lock_time, or lower {0}",
        key, format_duration(time), format_duration(policy_.max_lock_time)));
  }

  void review_limit(std::string_view key, const Allowance& limit) {
    const std::uint32_t per_order = policy_.seats_per_order;
    if (limit.count > 0 && limit.count < per_order && is_named("seats_per_order")) {
      warnings_.push_back(fmt::format("seats_per_order={} is cut down by {}={}: make them agree",
                                      per_order, key, limit.count));
    }
    const std::uint32_t share = limit.share_of(showing_.capacity);
    if (limit.hundredths_of_percent > 0 && share < per_order && is_named(key)) {
      warnings_.push_back(fmt::format(
          "{} comes to {} of {} places, and is raised to seats_per_order={}: for fewer, give a "
          "count, or lower seats_per_order",
          key, share, showing_.capacity, per_order));
    }
  }

  void review_needs() {
    const auto review = [&](std::string_view key, bool is_idle, std::string_view needed) {
      if (!is_idle || !is_named(key)) return;
      warnings_.push_back(fmt::format("{} has no effect without {}", key, needed));
    };
    review("limit_scope",
           policy_.limit_scope == LimitScope::group && showing_.details.group.empty(), "a group");
    review("abandon_pause", policy_.abandon_pause && !policy_.abandon_limit, "abandon_limit");
    review("no_show_pause", policy_.no_show_pause && !policy_.no_show_limit, "no_show_limit");
    review("admit_time", !policy_.admit_per_second, "admit_per_second");
    if (policy_.takes_check_in()) return;
    constexpr std::string_view kCheckIn = "check_in_before or check_in_after";
    review("away_time", policy_.away_time.has_value(), kCheckIn);
    review("check_in_by", policy_.check_in_by == CheckInBy::door, kCheckIn);
  }

  const std::vector<msg::Setting>& asked_;
  const ShowingSettings& showing_;
  const Policy& policy_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> warnings_for(const msg::AddShowing& request,
                                      const ShowingSettings& showing) {
  return SettingReview(request.settings, showing).warnings(true);
}

std::vector<std::string> warnings_for(const msg::UpdateShowing& request,
                                      const ShowingSettings& showing) {
  const bool sets_prices = !request.prices.empty() || !request.seat_prices.empty();
  return SettingReview(request.settings, showing).warnings(sets_prices);
}

Checked<void> refuse_warnings(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return {};
  return invalid(fmt::format("a strict request takes no warnings: {}", fmt::join(warnings, "; ")));
}

}  // namespace usher::engine
