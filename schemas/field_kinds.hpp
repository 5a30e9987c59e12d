// The kinds of field that a generated message can have, for code that walks any message.
#pragma once

#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

namespace usher::msg {

template <class T, template <class...> class Template>
inline constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsInstance<Template<Arguments...>, Template> = true;

template <class T>
concept ScalarField = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept TableField = requires { T::kName; };
template <class T>
concept VectorField = kIsInstance<T, std::vector>;
template <class T>
concept OptionalField = kIsInstance<T, std::optional>;
template <class T>
concept UnionField = kIsInstance<T, std::variant>;

// The number that stands for a scalar on the wire.
template <ScalarField T>
constexpr auto stored(T value) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return static_cast<unsigned char>(value);
  } else {
    return value;
  }
}

}  // namespace usher::msg
