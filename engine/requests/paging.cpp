#include "engine/requests/paging.hpp"

#include <iterator>

#include <boost/algorithm/hex.hpp>

#include "engine/records/encoding.hpp"

namespace usher::engine {

Checked<Cursor> parse_cursor(std::string_view text) {
  if (text.empty()) return Cursor{};
  Bytes bytes;
  if (text.size() % 2 == 0 &&
      text.find_first_not_of("0123456789abcdef") == std::string_view::npos) {
    boost::algorithm::unhex(text.begin(), text.end(), std::back_inserter(bytes));
  }
  Reader reader(bytes);
  Cursor cursor;
  for_each_field(cursor, [&](const char*, auto& field) { reader.read(field); });
  if (reader.failed() || !reader.at_end()) {
    return invalid("`after` is not a cursor: pass the `next` of the page before");
  }
  return cursor;
}

std::string format_cursor(const Cursor& cursor) {
  Bytes bytes;
  // Without a count of the fields: clients hold cursors across an upgrade.
  for_each_field(cursor, [&](const char*, const auto& field) { Writer(bytes).write(field); });
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace usher::engine
