#include "cluster/keys.hpp"

#include <sstream>

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::cluster {
namespace {

// Apart from the disk format's: during an upgrade, engines of both releases read every identity.
constexpr unsigned kIdentityVersion = 1;

}  // namespace

std::string Keys::entry(Sequence last, std::uint32_t part) const {
  return fmt::format("{}{:020}.{:05}", log(), last, part);
}

std::string format_identity(const ShardIdentity& identity) {
  return fmt::format("{} {} {} {} {} {} {}", kIdentityVersion, to_string(identity.store.id),
                     identity.store.block_bytes, identity.store.frame_bytes,
                     to_string(identity.founding), identity.founded_at, identity.secret);
}

Result<ShardIdentity> parse_identity(std::string_view text) {
  std::istringstream words{std::string(text)};
  ShardIdentity identity;
  unsigned version = 0;
  std::string store;
  std::string founding;
  if (words >> version && version != kIdentityVersion) {
    return Error{fmt::format("it has format {}, which a later release may have written", version)};
  }
  words >> store >> identity.store.block_bytes >> identity.store.frame_bytes >> founding >>
      identity.founded_at;
  const auto store_id = parse_uuid(store);
  const auto founding_id = parse_uuid(founding);
  if (!words || !store_id || !founding_id || !has_valid_sizes(identity.store)) {
    return Error{"it is damaged"};
  }
  identity.store.id = *store_id;
  identity.founding = *founding_id;
  words >> identity.secret;
  return identity;
}

std::string numbered_address(std::uint64_t number, std::string_view address) {
  return fmt::format("{} {}", number, address);
}

std::uint64_t number_in(std::string_view value) {
  return parse_number<std::uint64_t>(value.substr(0, value.find(' '))).value_or(0);
}

std::string address_in(std::string_view value) {
  return std::string(value.substr(value.find(' ') + 1));
}

}  // namespace usher::cluster
