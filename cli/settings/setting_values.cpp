#include "cli/settings/setting_values.hpp"

#include <array>

namespace usher::cli {
namespace {

constexpr std::array<std::string_view, 5> kSizeUnits{"B", "KiB", "MiB", "GiB", "TiB"};

}  // namespace

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string_view unit = trim(text.substr(digits.size()));
  const auto count = parse_number<std::uint64_t>(digits);
  // Any other bare number is more likely a forgotten unit than a count of bytes.
  if (!count || unit.empty()) return count == 0 ? count : std::nullopt;
  for (std::size_t power = 0; power < kSizeUnits.size(); ++power) {
    const std::string letter(kSizeUnits[power].substr(0, 1));
    const bool named = unit == kSizeUnits[power] || unit == letter || unit == letter + "B";
    if (named && *count <= UINT64_MAX >> (10 * power)) return *count << (10 * power);
  }
  return std::nullopt;
}

std::string format_size(std::uint64_t bytes) {
  if (bytes == 0) return "0";
  std::size_t power = 0;
  for (; bytes % 1024 == 0 && power + 1 < kSizeUnits.size(); ++power) bytes /= 1024;
  return fmt::format("{}{}", bytes, kSizeUnits[power]);
}

Result<std::uint64_t> Scale::parse(std::string_view text) const {
  std::optional<std::uint64_t> amount;
  std::string_view wanted = "a whole number";
  if (kind == SettingRow::Kind::size) {
    wanted = "a size, such as 512MiB,";
    amount = parse_size(text);
  } else if (kind == SettingRow::Kind::duration) {
    wanted = "a duration, such as 90s,";
    if (const Result<Duration> duration = parse_duration(text)) amount = duration->count();
  } else {
    amount = parse_number<std::uint64_t>(text);
  }
  if (amount && *amount >= least && *amount <= most && *amount % step == 0) return *amount;
  return Error{fmt::format("give {} from {} to {}{}", wanted, format(least), format(most),
                           step == 1 ? "" : ", in steps of " + format(step))};
}

std::string Scale::format(std::uint64_t amount) const {
  if (kind == SettingRow::Kind::size) return format_size(amount);
  if (kind != SettingRow::Kind::duration) return std::to_string(amount);
  return amount == 0 ? "0s" : format_duration(Duration(amount));
}

}  // namespace usher::cli
