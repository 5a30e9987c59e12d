#include "base/uuid.hpp"

#include <charconv>

#include <fmt/format.h>

namespace usher {
namespace {

bool hyphen_before(std::size_t byte) { return byte == 4 || byte == 6 || byte == 8 || byte == 10; }

}  // namespace

Result<Uuid> parse_uuid(std::string_view text) {
  const auto wrong = [&] {
    return Error{fmt::format("'{}' is not a UUID: give 32 hexadecimal digits", text)};
  };
  const bool hyphens = text.size() == 36;
  if (!hyphens && text.size() != 32) return wrong();
  Uuid id;
  const char* at = text.data();
  for (std::size_t byte = 0; byte < id.bytes.size(); ++byte, at += 2) {
    if (hyphens && hyphen_before(byte) && *at++ != '-') return wrong();
    if (std::from_chars(at, at + 2, id.bytes[byte], 16).ptr != at + 2) return wrong();
  }
  return id;
}

std::string to_string(const Uuid& id) {
  std::string text;
  for (std::size_t byte = 0; byte < id.bytes.size(); ++byte) {
    if (hyphen_before(byte)) text += '-';
    text += "0123456789abcdef"[id.bytes[byte] >> 4];
    text += "0123456789abcdef"[id.bytes[byte] & 15];
  }
  return text;
}

}  // namespace usher
