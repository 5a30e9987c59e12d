#include "cluster/keys.hpp"

#include <charconv>
#include <sstream>

#include <fmt/format.h>

namespace usher::cluster {
namespace {

// Apart from the disk format's: during an upgrade, engines of both releases read every charter.
constexpr unsigned kCharterVersion = 1;

struct EntryHeader {
  Sequence first;
  Sequence last;
  std::uint32_t part;
  std::uint32_t parts;
  std::uint64_t checksum;  // of the fields before it, seeded with that of the records
};

}  // namespace

std::string Keys::entry(Sequence last, std::uint32_t part) const {
  return fmt::format("{}{:020}.{:05}", log(), last, part);
}

std::string format_charter(const Charter& charter) {
  return fmt::format("{} {} {} {} {} {} {}", kCharterVersion, to_string(charter.store.id),
                     charter.store.block_bytes, charter.store.frame_bytes,
                     to_string(charter.founding), charter.founded_at, charter.secret);
}

Result<Charter> parse_charter(std::string_view text) {
  std::istringstream words{std::string(text)};
  Charter charter;
  unsigned version = 0;
  std::string store;
  std::string founding;
  if (words >> version && version != kCharterVersion) {
    return Error{fmt::format("it has format {}, which a later release may have written", version)};
  }
  words >> store >> charter.store.block_bytes >> charter.store.frame_bytes >> founding >>
      charter.founded_at;
  const auto store_id = parse_uuid(store);
  const auto founding_id = parse_uuid(founding);
  if (!words || !store_id || !founding_id || !has_valid_sizes(charter.store)) {
    return Error{"it is damaged"};
  }
  charter.store.id = *store_id;
  charter.founding = *founding_id;
  words >> charter.secret;
  return charter;
}

std::string numbered_address(std::uint64_t number, std::string_view address) {
  return fmt::format("{} {}", number, address);
}

std::uint64_t number_in(std::string_view value) {
  return parse_number(value.substr(0, value.find(' '))).value_or(0);
}

std::string address_in(std::string_view value) {
  return std::string(value.substr(value.find(' ') + 1));
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::string encode_entry(const LogEntry& entry) {
  EntryHeader header{entry.first, entry.last, entry.part, entry.parts};
  header.checksum = persistence::header_checksum(header, persistence::checksum(entry.records));
  return std::string(text_of(persistence::raw_bytes(header))).append(text_of(entry.records));
}

std::optional<LogEntry> decode_entry(std::string_view value) {
  const auto header = persistence::from_raw_bytes<EntryHeader>(bytes_of(value));
  if (!header) return std::nullopt;
  const ByteView records = bytes_of(value).subspan(sizeof *header);
  if (header->checksum != persistence::header_checksum(*header, persistence::checksum(records))) {
    return std::nullopt;
  }
  return LogEntry{header->first, header->last, header->part, header->parts, records};
}

}  // namespace usher::cluster
