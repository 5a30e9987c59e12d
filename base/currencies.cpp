#include "base/currencies.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/iso_4217.hpp"

namespace usher {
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

}  // namespace

bool is_known_currency(std::string_view code) { return std::ranges::count(kIso4217, code) > 0; }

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

}  // namespace usher
