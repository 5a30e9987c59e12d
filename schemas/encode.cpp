// Writes FlatBuffers front to back: a vtable, its table, then the table's children.
//
// The library's builder works back to front and keeps track of every field at run time. That was
// nearly half of the engine thread's work for a lock. Here the field lists are known when
// compiling. The library still verifies and reads all that this writes.

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "schemas/codec.hpp"
#include "schemas/field_kinds.hpp"

namespace usher::msg {

static_assert(std::endian::native == std::endian::little);

class Encoder::Writer {
 public:
  ByteView frame(const TableField auto& root) {
    // One large plan must not pin its buffer for ever.
    if (buffer_.size() > kKeptBytes) buffer_ = Bytes();
    std::fill_n(buffer_.begin(), std::min(size_, buffer_.size()), 0);
    size_ = 0;
    const std::size_t prefix = claim(kSizePrefixBytes + sizeof(Offset));
    point(prefix + kSizePrefixBytes, write(root));
    claim(aligned(size_, kFrameAlignment) - size_);
    put(prefix, static_cast<std::uint32_t>(size_ - kSizePrefixBytes));
    return {buffer_.data(), size_};
  }

 private:
  using Offset = std::uint32_t;
  using Slot = std::uint16_t;
  static constexpr std::size_t kKeptBytes = 1 << 20;
  static constexpr std::size_t kVtableHeaderBytes = 2 * sizeof(Slot);

  static constexpr std::size_t aligned(std::size_t at, std::size_t alignment) {
    return (at + alignment - 1) & ~(alignment - 1);
  }

  // All of the buffer past size_ is zero, so padding and absent fields need no writing.
  void reserve(std::size_t end) {
    if (end > buffer_.size()) [[unlikely]] {
      buffer_.resize(std::max(end, 2 * buffer_.size()));
    }
  }

  std::size_t claim(std::size_t bytes) {
    reserve(size_ + bytes);
    size_ += bytes;
    return size_ - bytes;
  }

  void put(std::size_t at, const auto& value) { std::memcpy(&buffer_[at], &value, sizeof value); }
  void point(std::size_t from, std::size_t to) { put(from, static_cast<Offset>(to - from)); }

  // Writes a length, and claims room after it for that many elements and `extra` bytes.
  std::size_t begin_vector(std::size_t length, std::size_t element_bytes, std::size_t extra = 0) {
    size_ =
        aligned(size_ + sizeof(Offset), std::max(element_bytes, sizeof(Offset))) - sizeof(Offset);
    const std::size_t start = claim(sizeof(Offset) + length * element_bytes + extra);
    put(start, static_cast<Offset>(length));
    return start;
  }

  // Each write() returns where the thing that it wrote begins.
  std::size_t write(const std::string& text) {
    const std::size_t start = begin_vector(text.size(), 1, 1);
    copy_bytes(&buffer_[start + sizeof(Offset)], text.data(), text.size());
    return start;
  }

  template <class T>
  std::size_t write(const std::vector<T>& values) {
    constexpr std::size_t kElementBytes = std::is_arithmetic_v<T> ? sizeof(T) : sizeof(Offset);
    const std::size_t start = begin_vector(values.size(), kElementBytes);
    std::size_t at = start + sizeof(Offset);
    if constexpr (std::is_arithmetic_v<T>) {
      copy_bytes(&buffer_[at], values.data(), values.size() * sizeof(T));
    } else {
      for (const T& value : values) point(std::exchange(at, at + sizeof(Offset)), write(value));
    }
    return start;
  }

  template <class T>
  std::size_t write(const std::optional<T>& table) {
    return write(*table);
  }

  template <class... Members>
  std::size_t write(const std::variant<std::monostate, Members...>& body) {
    return std::visit([this](const auto& member) { return this->write(member); }, body);
  }
  static std::size_t write(std::monostate) { return 0; }

  template <class T>
  static constexpr bool is_child() {
    if constexpr (OptionalField<T>) {
      return TableField<typename T::value_type>;
    } else {
      return !ScalarField<T> && !std::is_same_v<T, Uuid>;
    }
  }

  template <class T>
  static bool is_present(const T& field) {
    if constexpr (OptionalField<T>) {
      return field.has_value();
    } else if constexpr (UnionField<T>) {
      return field.index() != 0;
    } else if constexpr (is_child<T>()) {
      return !field.empty();
    } else {
      return field != T{};
    }
  }

  template <TableField T>
  std::size_t write(const T& table) {
    std::size_t vtable_bytes = kVtableHeaderBytes;
    T::fields(table,
              [&](const char*, Slot slot, const auto&) { vtable_bytes = slot + sizeof(Slot); });
    const std::size_t vtable = aligned(size_, sizeof(Offset));
    const std::size_t start = aligned(vtable + vtable_bytes, sizeof(Offset));
    // No field takes more than a Uuid and its padding.
    reserve(start + vtable_bytes / sizeof(Slot) * (sizeof(Uuid) + kFrameAlignment));

    std::uint8_t* const bytes = buffer_.data();
    std::size_t end = start + sizeof(Offset);
    const auto add = [&](Slot slot, const auto& value) {
      end = aligned(end, std::min(sizeof value, kFrameAlignment));
      const auto position = static_cast<Slot>(end - start);
      std::memcpy(bytes + vtable + slot, &position, sizeof position);
      std::memcpy(bytes + end, &value, sizeof value);
      end += sizeof value;
    };
    T::fields(table, [&]<class Field>(const char*, Slot slot, const Field& field) {
      if (!is_present(field)) return;
      if constexpr (UnionField<Field>) {
        add(slot - sizeof(Slot), static_cast<std::uint8_t>(field.index()));
      }
      if constexpr (is_child<Field>()) {
        add(slot, Offset{0});
      } else if constexpr (OptionalField<Field>) {
        add(slot, *field);
      } else {
        add(slot, field);
      }
    });
    put(vtable, std::array{static_cast<Slot>(vtable_bytes), static_cast<Slot>(end - start)});
    put(start, static_cast<std::int32_t>(start - vtable));
    size_ = end;

    T::fields(table, [&]<class Field>(const char*, Slot slot, const Field& field) {
      if constexpr (is_child<Field>()) {
        if (!is_present(field)) return;
        Slot position = 0;
        std::memcpy(&position, &buffer_[vtable + slot], sizeof position);
        point(start + position, this->write(field));
      }
    });
    return start;
  }

  Bytes buffer_;
  std::size_t size_ = 0;
};

Encoder::Encoder() : writer_(std::make_unique<Writer>()) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

ByteView Encoder::encode(const Request& request) { return writer_->frame(request); }
ByteView Encoder::encode(const Reply& reply) { return writer_->frame(reply); }

}  // namespace usher::msg
