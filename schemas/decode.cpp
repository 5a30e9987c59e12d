#include <cstring>

#include "schemas/codec.hpp"
#include "schemas/table_reader.hpp"
#include "schemas/usher_generated.h"

namespace usher::msg {
namespace {

template <TableField T>
void read_table(const detail::Table& table, T& message);

template <class Element>
void read_vector(const detail::Table& table, detail::Slot slot, std::vector<Element>& values) {
  const auto* vector = detail::vector_at<Element>(table, slot);
  if (vector == nullptr || vector->size() == 0) {
    values.clear();
  } else if constexpr (std::is_arithmetic_v<Element>) {
    values.assign(vector->data(), vector->data() + vector->size());
  } else {
    values.resize(vector->size());
    for (flatbuffers::uoffset_t at = 0; at < vector->size(); ++at) {
      if constexpr (TableField<Element>) {
        read_table(*vector->Get(at), values[at]);
      } else {
        values[at] = detail::view_of(vector->Get(at));
      }
    }
  }
}

template <UnionField T>
void read_union(const detail::Table& table, detail::Slot slot, T& field) {
  const auto read_member = [&]<std::size_t Type>(std::in_place_index_t<Type>) {
    if (field.index() != Type) field.template emplace<Type>();
    read_table(*table.GetPointer<const detail::Table*>(slot), std::get<Type>(field));
  };
  if (!detail::visit_member_type<T>(detail::union_type(table, slot), read_member)) field = T();
}

template <class T>
void read_field(const detail::Table& table, detail::Slot slot, T& field) {
  if constexpr (ScalarField<T>) {
    field = static_cast<T>(table.GetField(slot, stored(T{})));
  } else if constexpr (std::is_same_v<T, std::string>) {
    const std::string_view text =
        detail::view_of(table.GetPointer<const flatbuffers::String*>(slot));
    // Far cheaper than assign(), which is not inlined, when the length is as last time.
    if (field.size() != text.size()) field.resize(text.size());
    text.copy(field.data(), text.size());
  } else if constexpr (std::is_same_v<T, Uuid>) {
    field = {};
    if (const std::uint8_t* bytes = table.GetAddressOf(slot)) {
      std::memcpy(field.bytes.data(), bytes, field.bytes.size());
    }
  } else if constexpr (VectorField<T>) {
    read_vector(table, slot, field);
  } else if constexpr (UnionField<T>) {
    read_union(table, slot, field);
  } else if constexpr (TableField<T>) {
    read_table(*table.GetPointer<const detail::Table*>(slot), field);
  } else if (table.CheckField(slot)) {
    read_field(table, slot, field ? *field : field.emplace());
  } else {
    field.reset();
  }
}

template <TableField T>
void read_table(const detail::Table& table, T& message) {
  T::fields(message,
            [&](const char*, detail::Slot slot, auto& field) { read_field(table, slot, field); });
}

}  // namespace

const Request& RequestDecoder::decode(ByteView frame) {
  constexpr std::size_t kKeptFrameBytes = 1 << 16;
  if (oversized_ != nullptr) *std::exchange(oversized_, nullptr) = {};
  const detail::Table& root = detail::root_table(frame);
  Request& request = requests_.at(detail::union_type(root, wire::Request::VT_BODY));
  read_table(root, request);
  if (frame.size() > kKeptFrameBytes) oversized_ = &request;
  return request;
}

Result<void> decode_reply(ByteView frame, Reply& reply) {
  USHER_TRY(detail::verify_reply(frame));
  read_table(detail::root_table(frame), reply);
  return {};
}

}  // namespace usher::msg
