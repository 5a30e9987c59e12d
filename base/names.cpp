#include "base/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include "base/plan_limits.hpp"
#include "base/split.hpp"

namespace usher {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string mapped(std::string_view text, int options, utf8proc_custom_func each = nullptr) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
      static_cast<utf8proc_ssize_t>(text.size()), &bytes,
      // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enum holds flags.
      static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE), each, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

// Full-width brackets and commas are the right ones in Chinese, so they stay.
utf8proc_int32_t plain_letter(utf8proc_int32_t code, void* /*unused*/) {
  constexpr utf8proc_int32_t kFullWidthOffset = 0xFEE0;
  const utf8proc_int32_t narrow = code - kFullWidthOffset;
  if (narrow > ' ' && narrow < 0x7F && (std::isalnum(narrow) != 0 || narrow == '-')) return narrow;
  if (narrow == '.') return narrow;
  if (code == 0x2010 || code == 0x2011 || code == 0x2212) return '-';
  return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? ' ' : code;
}

// The size of the one that the text starts with, or 0.
std::size_t size_of_leading(std::string_view text, std::initializer_list<std::string_view> signs) {
  const auto* sign = std::ranges::find_if(signs, [&](auto one) { return text.starts_with(one); });
  return sign == signs.end() ? 0 : sign->size();
}

// Joiners are not among these: some scripts spell with them.
std::string without_invisible_marks(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const std::size_t mark =
        size_of_leading(text, {"\uFEFF", "\u200B", "\u200E", "\u200F", "\u2060", "\u00AD"});
    if (mark == 0) kept += text.front();
    text.remove_prefix(std::max<std::size_t>(mark, 1));
  }
  return kept;
}

// Composing takes time quadratic in a run of accents. Such text is refused as too long anyway.
constexpr std::size_t kMaxMappedBytes = 1024;

std::uint32_t hash_of_key(const std::string& key) {
  return static_cast<std::uint32_t>(std::hash<std::string>()(key));
}

}  // namespace

std::string clean_name(std::string_view text) {
  std::string composed;
  if (!is_ascii(text)) {
    if (text.size() > kMaxMappedBytes) return std::string(text);
    composed = mapped(without_invisible_marks(text), 0, plain_letter);
    text = composed;
  }
  std::string name;
  bool space_due = false;
  for (const char letter : text) {
    if (letter == ' ' || letter == '\t' || letter == '\n') {
      space_due = !name.empty();
      continue;
    }
    if (space_due) name += ' ';
    space_due = false;
    name += letter;
  }
  return name;
}

std::string folded(std::string_view text) {
  std::string word = clean_name(text);
  if (!is_ascii(word) && word.size() <= kMaxMappedBytes) {
    word = mapped(word, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_LUMP);
  }
  for (char& letter : word) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if (letter == ' ' || letter == '-') letter = '_';
  }
  return word;
}

std::string joined_id(std::initializer_list<std::string_view> parts) {
  std::string id;
  for (const std::string_view part : parts) {
    if (!id.empty() && !part.empty()) id += '-';
    id += part;
  }
  std::erase(id, ',');
  return clean_name(id);
}

Numbered numbered(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t end = name.find_last_of(kDigits) + 1;
  const std::size_t start = name.substr(0, end).find_last_not_of(kDigits) + 1;
  const auto value = parse_number<std::uint32_t>(name.substr(start, end - start));
  if (!value) return {name};
  return {name.substr(0, start), *value, name.substr(end)};
}

std::vector<std::string_view> list_parts(std::string_view text) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; !text.empty();) {
    const std::size_t sign = size_of_leading(text.substr(at), {",", ";", "，", "；", "、"});
    if (sign == 0 && at < text.size()) {
      ++at;
      continue;
    }
    if (const auto part = trim(text.substr(0, at)); !part.empty()) parts.push_back(part);
    text.remove_prefix(std::exchange(at, 0) + sign);
  }
  return parts;
}

std::vector<std::pair<std::string_view, std::string_view>> range_ends(std::string_view text) {
  std::vector<std::pair<std::string_view, std::string_view>> ends;
  if (text.size() > 2 * kMaxSeatIdBytes + 8) return ends;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const std::size_t sign =
        size_of_leading(text.substr(at), {"-", "..", "~", "～", "–", "—", " to ", " bis ", "至"});
    if (sign > 0) ends.emplace_back(trim(text.substr(0, at)), trim(text.substr(at + sign)));
  }
  return ends;
}

NameIndex::NameIndex(std::size_t count, const NameAt& name_at) {
  entries_.reserve(count);
  for (std::uint32_t at = 0; at < count; ++at) {
    entries_.emplace_back(hash_of_key(folded(name_at(at))), at);
  }
  std::ranges::sort(entries_);
}

std::vector<std::uint32_t> NameIndex::find(std::string_view typed, const NameAt& name_at) const {
  const std::string clean = clean_name(typed);
  const std::string key = folded(clean);
  const std::uint32_t hash = hash_of_key(key);
  std::array<std::vector<std::uint32_t>, 3> by_likeness;
  auto entry = std::ranges::lower_bound(entries_, std::pair(hash, std::uint32_t{0}));
  for (std::size_t seen = 0;
       entry != entries_.end() && entry->first == hash && seen < kMostCandidates; ++entry, ++seen) {
    const std::string name = name_at(entry->second);
    if (folded(name) != key) continue;
    const std::size_t likeness = name == typed ? 0 : clean_name(name) == clean ? 1 : 2;
    by_likeness.at(likeness).push_back(entry->second);
  }
  for (std::vector<std::uint32_t>& found : by_likeness) {
    if (!found.empty()) return std::move(found);
  }
  return {};
}

}  // namespace usher
