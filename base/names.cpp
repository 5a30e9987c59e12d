#include "base/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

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

// Joiners are not among these: some scripts spell with them.
std::string without_invisible_marks(std::string_view text) {
  constexpr std::array<std::string_view, 6> kMarks{"\uFEFF", "\u200B", "\u200E",
                                                   "\u200F", "\u2060", "\u00AD"};
  std::string kept;
  while (!text.empty()) {
    const auto* mark =
        std::ranges::find_if(kMarks, [&](auto one) { return text.starts_with(one); });
    if (mark == kMarks.end()) kept += text.front();
    text.remove_prefix(mark == kMarks.end() ? 1 : mark->size());
  }
  return kept;
}

// Composing takes time quadratic in a run of accents. Such text is refused as too long anyway.
constexpr std::size_t kMaxMappedBytes = 1024;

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

}  // namespace usher
