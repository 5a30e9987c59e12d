// The store's own random keys, and what is made with them. They are drawn at their first use.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/random.hpp"
#include "engine/types.hpp"

namespace usher::engine {

using Key = Id<struct KeyTag>;

// Never printed.
struct Secret {
  Key for_marks;
  Key for_tickets;
};
BOOST_DESCRIBE_STRUCT(Secret, (), (for_marks, for_tickets))

struct SecretMade {
  static constexpr DecisionType kType{3, "secret_made"};
  Secret secret;
};
USHER_DECISION_WITHOUT_EVENT(SecretMade, (secret))

Secret make_secret(Random& random);

// The keyed hash of a device, an identity or an address. It is stored, so it must never change.
enum class KeyedHash : std::uint64_t { none };
enum class KeyedHashKind : std::uint8_t { device, identity, address };

// Stored fields of this type are named `marks`, which `usher replay` prints.
struct KeyedHashes {
  KeyedHash device{};
  KeyedHash identity{};
  KeyedHash address{};

  bool operator==(const KeyedHashes&) const = default;
  std::array<KeyedHash, 3> all() const { return {device, identity, address}; }
};
BOOST_DESCRIBE_STRUCT(KeyedHashes, (), (device, identity, address))

// Empty text gives none.
KeyedHash keyed_hash(const Secret& secret, KeyedHashKind kind, std::string_view text);

// Base 32, without the letters that are mistaken for digits.
inline constexpr std::string_view kCodeDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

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
