#include <array>
#include <bit>
#include <string>
#include <vector>

#include <flatbuffers/flatbuffers.h>

#include "schemas/codec.hpp"
#include "schemas/field_kinds.hpp"

namespace usher::msg {

static_assert(std::endian::native == std::endian::little);

class Encoder::Writer {
 public:
  ByteView frame(const TableField auto& root) {
    // Clear() keeps the buffer, which one large plan would otherwise pin for ever.
    if (builder_.GetSize() > kKeptBytes) builder_.Reset();
    builder_.Clear();
    builder_.FinishSizePrefixed(Offset(write(root)));
    return {builder_.GetBufferPointer(), builder_.GetSize()};
  }

 private:
  using Offset = flatbuffers::Offset<void>;
  using Position = flatbuffers::uoffset_t;
  using Slot = flatbuffers::voffset_t;
  static constexpr std::size_t kKeptBytes = 1 << 20;
  static constexpr std::size_t kMaxFields = 32;

  struct alignas(8) WireUuid {
    Uuid id;
  };

  template <TableField T>
  Position write(const T& table) {
    // A table's children must be complete before the table starts.
    std::array<Position, kMaxFields> children;
    std::size_t count = 0;
    T::fields(table, [&](const char*, Slot, const auto& field) {
      USHER_CHECK(count < kMaxFields);
      children[count++] = write_child(field);
    });
    const Position start = builder_.StartTable();
    count = 0;
    T::fields(table, [&](const char*, Slot slot, const auto& field) {
      add_inline(slot, field);
      builder_.AddOffset(slot, Offset(children[count++]));
    });
    return builder_.EndTable(start);
  }

  Position write(const std::string& text) { return builder_.CreateString(text).o; }
  static Position write(std::monostate) { return 0; }

  template <class T>
  Position write(const std::vector<T>& values) {
    if constexpr (std::is_arithmetic_v<T>) {
      return builder_.CreateVector(values.data(), values.size()).o;
    } else {
      const std::size_t first = elements_.size();
      for (const T& value : values) elements_.emplace_back(write(value));
      const Position vector = builder_.CreateVector(&elements_[first], values.size()).o;
      elements_.resize(first);
      return vector;
    }
  }

  // Returns 0 for a field that is absent or lives inside its table.
  template <class T>
  Position write_child(const T& field) {
    if constexpr (VectorField<T> || std::is_same_v<T, std::string>) {
      return field.empty() ? 0 : write(field);
    } else if constexpr (UnionField<T>) {
      return std::visit([this](const auto& member) { return this->write(member); }, field);
    } else if constexpr (OptionalField<T>) {
      if constexpr (TableField<typename T::value_type>) return field ? write(*field) : 0;
    }
    return 0;
  }

  template <class T>
  void add_inline(Slot slot, const T& field) {
    if constexpr (ScalarField<T>) {
      builder_.AddElement(slot, stored(field), stored(T{}));
    } else if constexpr (std::is_same_v<T, Uuid>) {
      const WireUuid aligned{field};
      if (!field.is_nil()) builder_.AddStruct(slot, &aligned);
    } else if constexpr (UnionField<T>) {
      builder_.AddElement<std::uint8_t>(slot - sizeof(Slot), field.index(), 0);
    } else if constexpr (OptionalField<T>) {
      if constexpr (ScalarField<typename T::value_type>) {
        if (field) builder_.AddElement(slot, stored(*field));
      }
    }
  }

  flatbuffers::FlatBufferBuilder builder_;
  // A stack of the elements of the vectors that are being written.
  std::vector<Offset> elements_;
};

Encoder::Encoder() : writer_(std::make_unique<Writer>()) {}
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

ByteView Encoder::encode(const Request& request) { return writer_->frame(request); }
ByteView Encoder::encode(const Reply& reply) { return writer_->frame(reply); }

}  // namespace usher::msg
