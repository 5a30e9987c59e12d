// Names as people type them. Text that is not UTF-8 is given back unchanged.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usher {

// The spelling that is stored: composed (NFC), with full-width letters, digits, points and hyphens
// made ASCII, without invisible marks, and with one plain space between words and none around.
std::string clean_name(std::string_view text);

// What all spellings of one name have in common: its clean spelling with case folded in any script,
// in compatibility forms (NFKC), and with '_' for a space or a dash. Accents are kept.
std::string folded(std::string_view text);

// The parts that are not empty, with hyphens between. Commas are dropped: they separate ids in a
// list.
std::string joined_id(std::initializer_list<std::string_view> parts);

// A name cut at its last digits, so that A9 sorts before A10. It points into the name.
struct Numbered {
  std::string_view prefix;
  std::optional<std::int64_t> value;
  std::string_view suffix;

  auto operator<=>(const Numbered&) const = default;
};

Numbered numbered(std::string_view name);

// The trimmed parts of a list with commas or semicolons of either width. None is empty.
std::vector<std::string_view> list_parts(std::string_view text);

// Each way to read the text as FIRST-LAST, where "..", "~", a long dash or "to" may stand for the
// hyphen. Text too long for two seats gives none.
std::vector<std::pair<std::string_view, std::string_view>> range_ends(std::string_view text);

// Finds names by what people type for them. It keeps eight bytes for each name, and no text.
// It never changes once made, so any thread may use it.
class NameIndex {
 public:
  // Gives the name that has this number. It must be the same in every call.
  using NameAt = std::function<std::string(std::uint32_t)>;
  // More than so many names are never compared.
  static constexpr std::size_t kMostCandidates = 16;

  NameIndex() = default;
  NameIndex(std::size_t count, const NameAt& name_at);

  // The numbers of the names that are spelt as typed; or else of those that are the same but for
  // width, composition and spaces; or else of those that are the same when folded.
  std::vector<std::uint32_t> find(std::string_view typed, const NameAt& name_at) const;

 private:
  // The hash of each folded name, and its number. Sorted.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries_;
};

}  // namespace usher
