#include "api/json_sink.hpp"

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

// Out of line, so that the usual text, which needs none, is not slowed by it.
[[gnu::noinline]] void append_escape(std::string& text, char special) {
  constexpr std::string_view kNamed = "\"\\\b\f\n\r\t";
  constexpr std::string_view kNames = "\"\\bfnrt";
  if (const std::size_t at = kNamed.find(special); at != std::string_view::npos) {
    text.append({'\\', kNames[at]});
  } else {
    text += fmt::format("\\u{:04x}", static_cast<int>(special));
  }
}

}  // namespace

void JsonTree::key(std::string_view name) {
  member_ = &(open_.empty() ? root_ : open_.back()->get_object())[name];
}

boost::json::value& JsonTree::place() {
  if (member_ != nullptr) return *std::exchange(member_, nullptr);
  return open_.back()->get_array().emplace_back(nullptr);
}

void JsonText::open(char mark) {
  separate();
  text_ += mark;
  follows_value_ = false;
  is_begun_ = true;
}

void JsonText::close(char mark) {
  text_ += mark;
  follows_value_ = true;
}

void JsonText::key(std::string_view name) {
  string(name);
  text_ += ':';
  follows_value_ = false;
}

void JsonText::string(std::string_view text) {
  separate();
  text_ += '"';
  extend_string(text);
  text_ += '"';
}

void JsonText::extend_string(std::string_view text) {
  const char* plain = text.data();
  for (const char& byte : text) {
    if (!kNeedsEscape[static_cast<unsigned char>(byte)]) continue;
    text_.append(plain, &byte - plain);
    append_escape(text_, byte);
    plain = &byte + 1;
  }
  text_.append(plain, text.data() + text.size() - plain);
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
  separate();
  if (any.is_bool()) {
    text_ += any.get_bool() ? "true" : "false";
  } else if (any.is_int64() || any.is_uint64()) {
    const auto digits = any.is_int64() ? fmt::format_int(any.get_int64()).str()
                                       : fmt::format_int(any.get_uint64()).str();
    text_ += digits;
  } else if (any.is_double() && std::isfinite(any.get_double())) {
    text_ += fmt::to_string(any.get_double());
  } else {
    text_ += "null";
  }
}

void JsonText::open_answer() {
  // An order of a few seats fits.
  constexpr std::size_t kUsualBytes = 1000;
  text_.reserve(kUsualBytes);
  open_object();
  key("status");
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
  return !drain_ || text_.size() < kPartBytes || drain_(std::exchange(text_, {}));
}

}  // namespace usher::api
