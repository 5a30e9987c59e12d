// The store's own random keys, and what is made with them. They are drawn at their first use.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/describe/class.hpp>

#include "base/random.hpp"
#include "base/result.hpp"
#include "engine/ids.hpp"

namespace usher::engine {

struct State;

using Key = Id<struct KeyTag>;

// Never printed.
struct Secret {
  Key for_marks;
  Key for_tickets;
};
BOOST_DESCRIBE_STRUCT(Secret, (), (for_marks, for_tickets))

// This is housekeeping and no event.
struct SecretMade {
  static constexpr DecisionType kType{3, "secret_made"};
  Secret secret;
};
BOOST_DESCRIBE_STRUCT(SecretMade, (), (secret))

Result<void> apply(State& state, Stamp stamp, const SecretMade& decision);

Secret make_secret(Random& random);

// The keyed hash of a device, an identity or an address. Marks are stored, so it must never change.
enum class KeyedHash : std::uint64_t { none };
enum class KeyedHashKind : std::uint8_t { device, identity, address };

struct Marks {
  KeyedHash device{};
  KeyedHash identity{};
  KeyedHash address{};

  bool operator==(const Marks&) const = default;
  std::array<KeyedHash, 3> all() const { return {device, identity, address}; }
};
BOOST_DESCRIBE_STRUCT(Marks, (), (device, identity, address))

// Empty text has no mark.
KeyedHash mark_of(const Secret& secret, KeyedHashKind kind, std::string_view text);

// What a ticket's code holds.
struct TicketName {
  OrderId order;
  // The low 32 bits of the sequence that made the order, since an id may be used again.
  std::uint32_t made_by = 0;
  std::uint32_t serial = 0;
};

std::string code_of(const Secret& secret, const TicketName& ticket);
// Empty unless code_of() gave this code, in either case.
std::optional<TicketName> read_code(const Secret& secret, std::string_view code);

}  // namespace usher::engine
