// Walks FlatBuffers tables by the field lists of messages.hpp. For use inside schemas/ only.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <flatbuffers/flatbuffers.h>

#include "base/bytes.hpp"
#include "schemas/codec.hpp"
#include "schemas/field_kinds.hpp"

namespace usher::msg::detail {

using Slot = flatbuffers::voffset_t;
using Table = flatbuffers::Table;

Result<void> verify_reply(ByteView frame);

inline const Table& root_table(ByteView frame) {
  return *flatbuffers::GetSizePrefixedRoot<Table>(frame.data());
}

inline std::string_view view_of(const flatbuffers::String* text) {
  return text == nullptr ? std::string_view() : std::string_view(text->c_str(), text->size());
}

template <class T>
using StoredElement = std::conditional_t<
    std::is_arithmetic_v<T>, T,
    flatbuffers::Offset<std::conditional_t<TableField<T>, Table, flatbuffers::String>>>;

template <class T>
const flatbuffers::Vector<StoredElement<T>>* vector_at(const Table& table, Slot slot) {
  return table.GetPointer<const flatbuffers::Vector<StoredElement<T>>*>(slot);
}

// A union's type is stored in the field before it.
inline std::size_t union_type(const Table& table, Slot slot) {
  return table.GetField<std::uint8_t>(slot - sizeof(Slot), 0);
}

// Calls visit(std::in_place_index<type>). Returns false if the union has no such member.
template <UnionField Union>
bool visit_member_type(std::size_t type, auto&& visit) {
  return [&]<std::size_t... Before>(std::index_sequence<Before...>) {
    return ((type == Before + 1 && (visit(std::in_place_index<Before + 1>), true)) || ...);
  }(std::make_index_sequence<std::variant_size_v<Union> - 1>());
}

}  // namespace usher::msg::detail
