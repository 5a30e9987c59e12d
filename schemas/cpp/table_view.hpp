// What the generated views of views.hpp stand on. A view reads a table in place.
//
// It owns nothing and checks nothing: its frame must have been verified, and must outlive it and
// every text or list that it gives. Any thread may read one.
#pragma once

#include <bit>
#include <cstring>
#include <span>

#include "base/bytes.hpp"
#include "schemas/messages.hpp"

namespace usher::msg {

static_assert(std::endian::native == std::endian::little);

template <class T>
T load(const std::uint8_t* at) {
  // Any byte but 0 is true, which a copy into a bool would not respect.
  if constexpr (std::is_same_v<T, bool>) return *at != 0;
  T value{};
  std::memcpy(&value, at, sizeof value);
  return value;
}

inline const std::uint8_t* follow(const std::uint8_t* offset) {
  return offset + load<std::uint32_t>(offset);
}

// Null reads as empty.
template <class T>
std::span<const T> elements_at(const std::uint8_t* vector) {
  if (vector == nullptr) return {};
  return {reinterpret_cast<const T*>(vector + sizeof(std::uint32_t)), load<std::uint32_t>(vector)};
}

// A list of tables or of strings.
template <class Element>
class ListView {
 public:
  explicit ListView(const std::uint8_t* vector) : offsets_(elements_at<std::uint32_t>(vector)) {}

  std::size_t size() const { return offsets_.size(); }
  Element operator[](std::size_t index) const {
    const std::uint8_t* at = follow(reinterpret_cast<const std::uint8_t*>(&offsets_[index]));
    if constexpr (std::is_same_v<Element, std::string_view>) {
      return text_of(elements_at<std::uint8_t>(at));
    } else {
      return Element(at);
    }
  }

 private:
  std::span<const std::uint32_t> offsets_;
};

class TableView {
 public:
  explicit TableView(const std::uint8_t* table)
      : table_(table), vtable_(table - load<std::int32_t>(table)) {}

  // Where the field in that slot of the vtable lies. Null if it is absent.
  const std::uint8_t* find(std::uint16_t slot) const {
    const auto place =
        slot < load<std::uint16_t>(vtable_) ? load<std::uint16_t>(vtable_ + slot) : 0;
    return place == 0 ? nullptr : table_ + place;
  }

 protected:
  template <class T>
  std::optional<T> get_optional(std::uint16_t slot) const {
    const std::uint8_t* at = find(slot);
    return at == nullptr ? std::nullopt : std::optional(load<T>(at));
  }
  template <class T>
  T get(std::uint16_t slot) const {
    const std::uint8_t* at = find(slot);
    return at == nullptr ? T{} : load<T>(at);
  }
  const std::uint8_t* get_child(std::uint16_t slot) const {
    const std::uint8_t* at = find(slot);
    return at == nullptr ? nullptr : follow(at);
  }
  template <class T>
  std::span<const T> get_numbers(std::uint16_t slot) const {
    return elements_at<T>(get_child(slot));
  }
  std::string_view get_string(std::uint16_t slot) const {
    return text_of(get_numbers<std::uint8_t>(slot));
  }
  template <class Element>
  ListView<Element> get_list(std::uint16_t slot) const {
    return ListView<Element>(get_child(slot));
  }
  template <class View>
  std::optional<View> get_table(std::uint16_t slot) const {
    const std::uint8_t* at = get_child(slot);
    return at == nullptr ? std::nullopt : std::optional(View(at));
  }

 private:
  const std::uint8_t* table_;
  const std::uint8_t* vtable_;
};

// The Request or Reply of a verified frame, which begins with its size.
template <class View>
View root_of(ByteView frame) {
  return View(follow(frame.data() + sizeof(std::uint32_t)));
}

}  // namespace usher::msg
