#include "base/money.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace usher {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDecimalDigits) == std::string_view::npos;
}

}  // namespace

std::vector<Amount> share_out(Amount total, std::span<const Amount> weights) {
  Amount whole;
  for (const Amount weight : weights) whole += weight;
  const bool evenly = whole == Amount{};
  const std::int64_t divisor = evenly ? std::ssize(weights) : whole.minor;

  std::vector<Amount> shares;
  // Each share's fraction, negated so that the largest sorts first, and its position.
  std::vector<std::pair<std::int64_t, std::size_t>> fractions;
  Amount left = total;
  for (const Amount weight : weights) {
    const auto product = static_cast<__int128_t>(total.minor) * (evenly ? 1 : weight.minor);
    fractions.emplace_back(-static_cast<std::int64_t>(product % divisor), shares.size());
    shares.push_back({static_cast<std::int64_t>(product / divisor)});
    left = left - shares.back();
  }
  std::ranges::sort(fractions);
  for (std::size_t at = 0; at < fractions.size() && std::cmp_less(at, left.minor); ++at) {
    ++shares[fractions[at].second].minor;
  }
  return shares;
}

bool is_currency_code(std::string_view text) {
  return text.size() == 3 && std::ranges::all_of(text, [](char c) { return c >= 'A' && c <= 'Z'; });
}

int currency_decimals(std::string_view currency) {
  const auto among = [&](std::string_view codes) {
    return is_currency_code(currency) && codes.find(currency) != std::string_view::npos;
  };
  if (among("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF")) return 0;
  if (among("BHD IQD JOD KWD LYD OMR TND")) return 3;
  if (among("CLF UYW")) return 4;
  return 2;
}

Result<Amount> parse_amount(std::string_view text, std::string_view currency) {
  const bool negative = text.starts_with('-');
  const std::string_view number = text.substr(negative || text.starts_with('+') ? 1 : 0);
  const std::size_t point = number.find('.');
  const bool has_point = point != std::string_view::npos;
  const std::string_view whole = number.substr(0, point);
  const std::string_view fraction = has_point ? number.substr(point + 1) : "";
  if (!is_digits(whole) || (has_point && !is_digits(fraction))) {
    return Error{fmt::format("'{}' is not an amount: write it like 45.00", text)};
  }
  const auto decimals = static_cast<std::size_t>(currency_decimals(currency));
  if (fraction.find_first_not_of('0', decimals) != std::string_view::npos) {
    return Error{fmt::format("'{}' has more than the {} decimals of its currency", text, decimals)};
  }
  std::string digits = std::string(whole) + std::string(fraction);
  digits.resize(whole.size() + decimals, '0');
  Amount amount;
  for (const char digit : digits) {
    amount.minor = amount.minor * 10 + (digit - '0');
    if (amount > kMaxAmount) {
      return Error{fmt::format("the amount '{}' is over the limit of {}", text,
                               format_amount(kMaxAmount, currency))};
    }
  }
  return negative ? -amount : amount;
}

Result<Amount> parse_typed_amount(std::string_view text, std::string_view currency) {
  const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t mark = text.find_first_not_of(kDecimalDigits, first);
  const bool could_group = mark > first && mark <= first + 3 && text[first] != '0' &&
                           text.size() == mark + 4 && is_digits(text.substr(mark + 1));
  const int decimals = currency_decimals(currency);
  if (!could_group || (text[mark] != ',' && (text[mark] != '.' || decimals == 3))) {
    return parse_amount(text, currency);
  }
  const std::string_view whole = text.substr(0, mark);
  const std::string_view rest = text.substr(mark + 1);
  std::string small = fmt::format("{}.{}", whole, rest);
  const Result<Amount> exact = parse_amount(small, currency);
  if (exact) small = format_amount(*exact, currency);
  return Error{fmt::format(
      "'{}' is ambiguous: it can be read as {}{} or as {}. Write the one that you mean, with no "
      "mark between thousands",
      text, whole, rest, small)};
}

std::string format_amount(Amount amount, std::string_view currency) {
  const int decimals = currency_decimals(currency);
  const bool negative = amount.minor < 0;
  const auto bits = static_cast<std::uint64_t>(amount.minor);
  std::string text = fmt::format("{:0{}}", negative ? 0 - bits : bits, decimals + 1);
  if (decimals > 0) text.insert(text.size() - decimals, ".");
  return negative ? "-" + text : text;
}

}  // namespace usher
