// A std::variant of very many kinds, whose copying, moving and destruction are compiled once.
// libstdc++ makes a number of functions for those that grows with the square of the kinds: for a
// hundred, some 25,000 in every file that so much as returns one.
//
//   struct ShapeKinds { using Variant = std::variant<Circle, Square, ...>; };
//   using Shape = LargeVariant<ShapeKinds>;
//   extern template class LargeVariant<ShapeKinds>;     // and without `extern` in one source
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

namespace usher {

template <class T, class Variant>
inline constexpr bool kIsKindOf = false;
template <class T, class... Kinds>
inline constexpr bool kIsKindOf<T, std::variant<Kinds...>> = (std::is_same_v<T, Kinds> || ...);

template <class Kinds>
class LargeVariant : public Kinds::Variant {
 public:
  using Variant = typename Kinds::Variant;

  LargeVariant() = default;
  template <class T>
    requires kIsKindOf<std::remove_cvref_t<T>, Variant>
  LargeVariant(T&& value)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained.
      : Variant(std::in_place_type<std::remove_cvref_t<T>>, std::forward<T>(value)) {}
  template <class T, class... Arguments>
  explicit LargeVariant(std::in_place_type_t<T> kind, Arguments&&... arguments)
      : Variant(kind, std::forward<Arguments>(arguments)...) {}
  template <std::size_t Index>
  explicit LargeVariant(std::in_place_index_t<Index> kind) : Variant(kind) {}

  LargeVariant(const LargeVariant& other);
  LargeVariant(LargeVariant&& other) noexcept;
  LargeVariant& operator=(const LargeVariant& other);
  LargeVariant& operator=(LargeVariant&& other) noexcept;
  ~LargeVariant();
};

template <class Kinds>
LargeVariant<Kinds>::LargeVariant(const LargeVariant& other) = default;
template <class Kinds>
LargeVariant<Kinds>::LargeVariant(LargeVariant&& other) noexcept = default;
template <class Kinds>
LargeVariant<Kinds>& LargeVariant<Kinds>::operator=(const LargeVariant& other) = default;
template <class Kinds>
LargeVariant<Kinds>& LargeVariant<Kinds>::operator=(LargeVariant&& other) noexcept = default;
template <class Kinds>
LargeVariant<Kinds>::~LargeVariant() = default;

}  // namespace usher

// NOLINTBEGIN(bugprone-std-namespace-modification): the standard lets a program specialise these.
template <class Kinds>
struct std::variant_size<usher::LargeVariant<Kinds>> : std::variant_size<typename Kinds::Variant> {
};

template <std::size_t Index, class Kinds>
struct std::variant_alternative<Index, usher::LargeVariant<Kinds>>
    : std::variant_alternative<Index, typename Kinds::Variant> {};
// NOLINTEND(bugprone-std-namespace-modification)
