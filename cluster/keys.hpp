// Where things are in etcd, and in what form. docs/internals/formats.md describes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/sequence.hpp"
#include "persistence/format.hpp"

namespace usher::cluster {

class Keys {
 public:
  Keys(std::string prefix, std::string shard)
      : prefix_(std::move(prefix)), shard_(std::move(shard)) {}

  const std::string& shard() const { return shard_; }
  Keys of_shard(std::string shard) const { return {prefix_, std::move(shard)}; }

  // One read of this prefix gives the whole map.
  std::string map() const { return prefix_ + "map/"; }
  std::string identities() const { return map() + "shards/"; }
  std::string identity() const { return identities() + shard_; }
  std::string owner() const { return map() + "owners/" + shard_; }
  std::string engines() const { return map() + "engines/" + shard_ + "/"; }
  std::string venues() const { return map() + "venues/"; }

  std::string showings() const { return prefix_ + "showings/"; }
  std::string seasons() const { return prefix_ + "seasons/"; }
  std::string vouchers() const { return prefix_ + "vouchers/"; }
  std::string rooms() const { return prefix_ + "rooms/"; }
  std::string head() const { return prefix_ + "heads/" + shard_; }
  std::string clock() const { return prefix_ + "clocks/" + shard_; }
  std::string log() const { return prefix_ + "log/" + shard_ + "/"; }
  // By its last decision, so that the first entry from any sequence on is the one that holds it.
  std::string entry(Sequence last, std::uint32_t part = 0) const;

 private:
  std::string prefix_;
  std::string shard_;
};

// What is fixed when a shard is founded.
struct ShardIdentity {
  persistence::StoreIdentity store;
  // Tells this shard from an earlier one of the same name and store.
  Uuid founding;
  // The decisions up to this one came from a single server's folder, and were never in etcd.
  Sequence founded_at = 0;
  // The token with which its engines read from each other.
  std::string secret;
};

std::string format_identity(const ShardIdentity& identity);
Result<ShardIdentity> parse_identity(std::string_view text);

// The value of an owner (with its lease) or an engine (with its last durable decision) is a number,
// a space, and an address.
std::string numbered_address(std::uint64_t number, std::string_view address);
std::uint64_t number_in(std::string_view value);
std::string address_in(std::string_view value);

}  // namespace usher::cluster
