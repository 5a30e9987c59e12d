#include <cstring>

#include "base/text.hpp"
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
    copy_text(field, detail::view_of(table.GetPointer<const flatbuffers::String*>(slot)));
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

RequestKeys peek_keys(ByteView frame) {
  const auto* request = flatbuffers::GetSizePrefixedRoot<wire::Request>(frame.data());
  const auto id_of = [](const auto* body) {
    return reinterpret_cast<const std::uint8_t*>(body->order());
  };
  if (const auto* lock = request->body_as_Lock())
    return {id_of(lock), detail::view_of(lock->buyer())};
  if (const auto* book = request->body_as_Book())
    return {id_of(book), detail::view_of(book->buyer())};
  if (const auto* renew = request->body_as_Renew()) return {id_of(renew)};
  if (const auto* checkout = request->body_as_Checkout()) return {id_of(checkout)};
  if (const auto* release = request->body_as_Release()) return {id_of(release)};
  if (const auto* sell = request->body_as_Sell()) return {id_of(sell)};
  if (const auto* get = request->body_as_GetOrder()) return {id_of(get)};
  return {};
}

void set_reply_id(std::span<std::uint8_t> frame, std::uint64_t id) {
  const std::uint8_t* const field = detail::root_table(frame).GetAddressOf(wire::Reply::VT_ID);
  USHER_CHECK(field != nullptr);
  std::memcpy(&frame[field - frame.data()], &id, sizeof id);
}

Result<void> decode_reply(ByteView frame, Reply& reply) {
  USHER_TRY(detail::verify_reply(frame));
  read_table(detail::root_table(frame), reply);
  return {};
}

}  // namespace usher::msg
