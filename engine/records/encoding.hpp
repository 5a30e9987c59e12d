// The byte form of decisions and snapshots, derived from each struct's Boost.Describe field list.
// A struct is stored with the count of its fields, so it may gain fields at the end of its list:
// older bytes leave those at their defaults. No field is ever removed, moved or given another type.
// docs/internals/formats.md describes the bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include "engine/records/later_release.hpp"
#include "engine/types.hpp"
#include "schemas/cpp/attributes.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::engine {

template <class T>
concept Described = boost::describe::has_describe_members<T>::value;
template <class T>
concept Text = std::is_convertible_v<const T&, std::string_view>;
template <class T>
concept UuidId = msg::kIsInstance<T, Id>;
template <class T>
concept StoredAsIs = std::is_same_v<T, float> || std::is_same_v<T, Fingerprint> || UuidId<T>;
template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { names_of(value); };

template <class T>
using FieldsOf =
    boost::describe::describe_members<std::remove_const_t<T>, boost::describe::mod_public>;
template <class T>
inline constexpr std::size_t kFieldCount = boost::mp11::mp_size<FieldsOf<T>>::value;

// Calls visit(name, field) for each field of a described struct.
template <class T>
void for_each_field(T& record, auto&& visit) {
  boost::mp11::mp_for_each<FieldsOf<T>>(
      [&](auto member) { visit(member.name, record.*member.pointer); });
}

// A record or a chunk is a block: this byte, a number, a length and that many bytes. Format 1 had
// the number first and never used 0, so the two formats can be mixed and neither is misread.
inline constexpr std::uint8_t kBlockTag = 0;

// Appends to a buffer. The buffer has slack at its end until the writer is destroyed.
class Writer {
 public:
  explicit Writer(Bytes& out) : out_(out), at_(out.data() + out.size()), end_(at_) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { out_.resize(at_ - out_.data()); }

  template <class T>
  void write(const T& value) {
    at_ = put(room(most_bytes(value)), value);
  }

  // Without their length.
  void write_bytes(ByteView bytes) {
    at_ = put_bytes(room(bytes.size()), bytes.data(), bytes.size());
  }

  // The block holds what fill(*this) writes.
  void write_block(std::uint32_t number, auto&& fill) {
    at_ = put(put(room(kMaxVarintBytes), kBlockTag), number);
    ++at_;  // for the length: one byte is enough for most records
    const std::size_t start = at_ - out_.data();
    fill(*this);
    const std::size_t length = at_ - out_.data() - start;
    if (length < 0x80) {
      out_[start - 1] = static_cast<std::uint8_t>(length);
    } else {
      put_long_length(start, length);
    }
  }

 private:
  static constexpr std::size_t kMaxVarintBytes = 10;

  void put_long_length(std::size_t start, std::size_t length) {
    const std::size_t extra = (std::bit_width(length) - 1) / 7;
    room(extra + kMaxVarintBytes);
    std::uint8_t* const body = out_.data() + start;
    std::memmove(body + extra, body, length);
    at_ = put_varint(body - 1, length) + length;
  }

  [[gnu::noinline]] void grow(std::size_t bytes) {
    constexpr std::size_t kSlackBytes = 320;
    const std::size_t size = at_ - out_.data();
    out_.resize(size + bytes + kSlackBytes);
    at_ = out_.data() + size;
    end_ = out_.data() + out_.size();
  }

  std::uint8_t* room(std::size_t bytes) {
    if (static_cast<std::size_t>(end_ - at_) < bytes) grow(bytes);
    return at_;
  }

  // Enough for put(). Most of it is known when it is compiled, so fields need no checks of room.
  template <class T>
  static std::size_t most_bytes(const T& value) {
    if constexpr (StoredAsIs<T>) {
      return sizeof value;
    } else if constexpr (Text<T>) {
      return kMaxVarintBytes + std::string_view(value).size();
    } else if constexpr (Described<T>) {
      std::size_t bytes = 1;
      for_each_field(value, [&](const char*, const auto& field) { bytes += most_bytes(field); });
      return bytes;
    } else if constexpr (msg::OptionalField<T>) {
      return 1 + (value ? most_bytes(*value) : 0);
    } else if constexpr (requires { value.size(); }) {
      std::size_t bytes = kMaxVarintBytes;
      for (const auto& element : value) bytes += most_bytes(element);
      return bytes;
    } else {
      return sizeof value * 8 / 7 + 1;
    }
  }

  // These return the end of what they have put.
  template <class T>
  static std::uint8_t* put(std::uint8_t* at, const T& value) {
    if constexpr (StoredAsIs<T>) {
      return put_bytes(at, &value, sizeof value);
    } else if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
      return put_varint(at, static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, Amount>) {
      return put_varint(at, static_cast<std::uint64_t>(value.minor) << 1 ^
                                static_cast<std::uint64_t>(value.minor >> 63));
    } else if constexpr (std::is_same_v<T, Instant>) {
      return put_varint(at, to_ms(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
      return put_varint(at, value.count());
    } else if constexpr (std::is_same_v<T, Place>) {
      return put_varint(at, value.bits());
    } else if constexpr (Text<T>) {
      const std::string_view text = value;
      return put_bytes(put_varint(at, text.size()), text.data(), text.size());
    } else if constexpr (Described<T>) {
      static_assert(kFieldCount<T> < 0x80);
      return put_fields(put_varint(at, kFieldCount<T>), value, FieldsOf<T>());
    } else if constexpr (msg::OptionalField<T>) {
      at = put(at, value.has_value());
      return value ? put(at, *value) : at;
    } else {
      at = put_varint(at, value.size());
      for (const auto& element : value) at = put(at, element);
      return at;
    }
  }

  template <template <class...> class Fields, class... Field>
  static std::uint8_t* put_fields(std::uint8_t* at, const auto& record,
                                  Fields<Field...> /*fields*/) {
    ((at = put(at, record.*Field::pointer)), ...);
    return at;
  }

  static std::uint8_t* put_bytes(std::uint8_t* at, const void* bytes, std::size_t size) {
    copy_bytes(at, bytes, size);
    return at + size;
  }

  static std::uint8_t* put_varint(std::uint8_t* at, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at++ = static_cast<std::uint8_t>(value | 0x80);
    *at = static_cast<std::uint8_t>(value);
    return at + 1;
  }

  Bytes& out_;
  std::uint8_t* at_;
  std::uint8_t* end_;
};

// Reads untrusted bytes. At the first that is missing or out of range it fails and stays failed,
// and from then on yields zeros. Amounts and times that it yields are safe to add up.
//
// `Format` derives from it, and has a read_struct() that knows which fields are stored.
template <class Format>
class ValueReader {
 public:
  bool failed() const { return failed_; }
  bool at_end() const { return rest_.empty(); }
  ByteView unread() const { return rest_; }

  // Why it failed, as a sentence about `subject`.
  Error error(const std::string& subject) const {
    if (met_unknown_) return from_later_release(subject + " has a field or a value that");
    return {subject + " is cut short or holds a value out of range"};
  }

  template <class T>
  T read() {
    T value{};
    read(value);
    return value;
  }

  template <class T>
  void read(T& value) {
    if constexpr (StoredAsIs<T>) {
      const ByteView bytes = take(sizeof value);
      if (!failed_) std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    } else if constexpr (NamedEnum<T>) {
      value = static_cast<T>(known_number(msg::kEnumNames<T>.size() - 1));
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(read<std::underlying_type_t<T>>());
    } else if constexpr (std::is_unsigned_v<T>) {
      value = static_cast<T>(varint(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_same_v<T, Amount>) {
      const auto folded = static_cast<std::int64_t>(varint(2 * kMaxAmount.minor));
      value = {(folded >> 1) ^ -(folded & 1)};
    } else if constexpr (std::is_same_v<T, Instant>) {
      value = instant_from_ms(static_cast<std::int64_t>(varint(to_ms(kMaxInstant + kMaxDuration))));
    } else if constexpr (std::is_same_v<T, Duration>) {
      value = Duration(varint(kMaxDuration.count()));
    } else if constexpr (std::is_same_v<T, Place>) {
      value = Place::from_bits(read<std::uint32_t>());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = text_of(take(varint(rest_.size())));
    } else if constexpr (Text<T>) {
      std::construct_at(&value, text_of(take(varint(T::kCapacity))));
    } else if constexpr (Described<T>) {
      static_cast<Format*>(this)->read_struct(value);
    } else if constexpr (msg::OptionalField<T>) {
      value.reset();
      if (read<bool>()) read(value.emplace());
    } else {
      // Grown element by element, so that a false count cannot claim much memory.
      value.clear();
      for (auto left = varint(rest_.size()); left > 0 && !failed_; --left) {
        read(value.emplace_back());
      }
    }
  }

 private:
  friend Format;
  explicit ValueReader(ByteView bytes) : rest_(bytes) {}

  void fail() {
    failed_ = true;
    rest_ = {};
  }

  ByteView take(std::size_t size) {
    if (size > rest_.size()) {
      fail();
      return {};
    }
    const ByteView bytes = rest_.first(size);
    rest_ = rest_.subspan(size);
    return bytes;
  }

  [[gnu::always_inline]] std::uint64_t varint(std::uint64_t most) {
    if (rest_.empty() || rest_[0] > std::min<std::uint64_t>(most, 0x7f)) return long_varint(most);
    const std::uint8_t value = rest_[0];
    rest_ = rest_.subspan(1);
    return value;
  }

  [[gnu::noinline]] std::uint64_t long_varint(std::uint64_t most) {
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < rest_.size() && at < 10; ++at) {
      value |= static_cast<std::uint64_t>(rest_[at] & 0x7f) << (7 * at);
      if (rest_[at] >= 0x80) continue;
      if (value > most) break;
      rest_ = rest_.subspan(at + 1);
      return value;
    }
    fail();
    return 0;
  }

  // A number of which a later release may know greater ones.
  std::uint64_t known_number(std::uint64_t most) {
    const std::uint64_t value = varint(UINT64_MAX);
    if (value <= most) return value;
    met_unknown_ = true;
    fail();
    return 0;
  }

  ByteView rest_;
  bool failed_ = false;
  bool met_unknown_ = false;
};

// Reads what Writer writes.
class Reader : public ValueReader<Reader> {
 public:
  explicit Reader(ByteView bytes) : ValueReader(bytes) {}

  // A block's number and bytes.
  template <class Number>
  std::pair<Number, ByteView> read_block() {
    varint(kBlockTag);
    const auto number = read<Number>();
    return {number, take(varint(rest_.size()))};
  }

  template <class T>
  void read_struct(T& value) {
    const std::uint64_t stored = known_number(kFieldCount<T>);
    // The value may hold what was read before it.
    if (stored < kFieldCount<T>) value = T{};
    read_fields(value, stored, FieldsOf<T>());
  }

 private:
  template <template <class...> class Fields, class... Field>
  void read_fields(auto& record, std::uint64_t stored, Fields<Field...> /*fields*/) {
    std::uint64_t position = 0;
    ((position++ < stored ? this->read(record.*Field::pointer) : void()), ...);
  }
};

}  // namespace usher::engine
