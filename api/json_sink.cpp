#include "api/json_sink.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

namespace usher::api {
namespace {

constexpr std::array<bool, 256> kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < ' '; ++byte) table[byte] = true;
  table['"'] = table['\\'] = true;
  return table;
}();

// Copies as far as the first byte that needs an escape, and gives how many that were.
std::size_t copy_plain(std::string_view text, char* out) {
  std::size_t at = 0;
  for (; at < text.size() && !kNeedsEscape[static_cast<unsigned char>(text[at])]; ++at) {
    out[at] = text[at];
  }
  return at;
}

std::string escape_of(char special) {
  constexpr std::string_view kNamed = "\"\\\b\f\n\r\t";
  constexpr std::string_view kNames = "\"\\bfnrt";
  const std::size_t at = kNamed.find(special);
  return at != std::string_view::npos ? std::string{'\\', kNames[at]}
                                      : fmt::format("\\u{:04x}", static_cast<int>(special));
}

}  // namespace

void JsonTree::key(std::string_view name) {
  member_ = &(open_.empty() ? root_ : open_.back()->get_object())[name];
}

boost::json::value& JsonTree::place() {
  if (member_ != nullptr) return *std::exchange(member_, nullptr);
  return open_.back()->get_array().emplace_back(nullptr);
}

void JsonText::grow(std::size_t bytes) {
  // The string's capacity doubles by itself, and what is not filled takes no memory.
  constexpr std::size_t kSpareBytes = 256;
  text_.resize(written_ + bytes + kSpareBytes);
}

inline char* JsonText::next_value(std::size_t bytes) {
  char* out = room_for(bytes + 1);
  if (std::exchange(follows_value_, true)) *out++ = ',';
  return out;
}

void JsonText::literal(std::string_view text) {
  written_to(std::copy_n(text.data(), text.size(), next_value(text.size())));
}

std::string JsonText::take_text() {
  text_.resize(std::exchange(written_, 0));
  return std::exchange(text_, {});
}

void JsonText::open(char mark) {
  char* out = next_value(1);
  *out++ = mark;
  written_to(out);
  follows_value_ = false;
  is_begun_ = true;
}

void JsonText::close(char mark) {
  *room_for(1) = mark;
  ++written_;
  follows_value_ = true;
}

void JsonText::key(std::string_view name) {
  string(name);
  close(':');
  follows_value_ = false;
}

void JsonText::field(std::string_view name) {
  char* out = next_value(name.size() + 3);
  *out++ = '"';
  out = std::copy_n(name.data(), name.size(), out);
  *out++ = '"';
  *out++ = ':';
  written_to(out);
  follows_value_ = false;
}

void JsonText::string(std::string_view text) {
  char* out = next_value(text.size() + 1);
  *out++ = '"';
  const std::size_t plain = copy_plain(text, out);
  written_to(out + plain);
  if (plain < text.size()) extend_string(text.substr(plain));
  close('"');
}

void JsonText::extend_string(std::string_view text) {
  while (true) {
    const std::size_t plain = copy_plain(text, room_for(text.size()));
    written_ += plain;
    if (plain == text.size()) return;
    const std::string escape = escape_of(text[plain]);
    written_to(std::copy_n(escape.data(), escape.size(), room_for(escape.size())));
    text.remove_prefix(plain + 1);
  }
}

void JsonText::count(std::uint32_t number) {
  const fmt::format_int digits(number);
  literal({digits.data(), digits.size()});
}

void JsonText::value(const boost::json::value& any) {
  if (any.is_string()) return string(any.get_string());
  if (any.is_object()) {
    open_object();
    members(any.get_object());
    return close_object();
  }
  if (any.is_array()) {
    open_array();
    for (const boost::json::value& element : any.get_array()) value(element);
    return close_array();
  }
  if (any.is_bool()) return boolean(any.get_bool());
  if (any.is_int64()) return literal(fmt::format_int(any.get_int64()).c_str());
  if (any.is_uint64()) return literal(fmt::format_int(any.get_uint64()).c_str());
  const bool is_finite = any.is_double() && std::isfinite(any.get_double());
  is_finite ? literal(fmt::to_string(any.get_double())) : null();
}

void JsonText::open_answer() {
  // An order of a few seats fits.
  constexpr std::size_t kUsualBytes = 750;
  room_for(kUsualBytes);
  open_object();
  field("status");
  string("ok");
}

void JsonText::members(const boost::json::object& fields) {
  for (const auto& field : fields) {
    key(field.key());
    value(field.value());
  }
}

bool JsonText::drain() {
  constexpr std::size_t kPartBytes = std::size_t{256} << 10;
  return !drain_ || written_ < kPartBytes || drain_(take_text());
}

}  // namespace usher::api
