#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "base/check.hpp"

namespace usher {

// Says what was wrong, where, and what to do, in words fit to show a user.
struct Error {
  std::string message;
};

// An error of another type that converts to E, so that USHER_TRY can pass it up.
template <class Cause, class E>
concept NarrowerError = requires(Cause cause) { cause.message; } && !std::is_same_v<Cause, E> &&
                        std::is_convertible_v<Cause, E>;

// A value, or the reason that there is none. Reading the absent side ends the process.
template <class T = void, class E = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::in_place_index<0>, std::move(value)) {}
  Result(E error) : content_(std::in_place_index<1>, std::move(error)) {}
  template <NarrowerError<E> Cause>
  Result(const Cause& cause) : Result(E(cause)) {}

  bool ok() const { return content_.index() == 0; }
  explicit operator bool() const { return ok(); }

  T& operator*() & { return *side<0>(content_); }
  const T& operator*() const& { return *side<0>(content_); }
  T operator*() && { return std::move(*side<0>(content_)); }
  T* operator->() { return side<0>(content_); }
  const T* operator->() const { return side<0>(content_); }
  const E& error() const { return *side<1>(content_); }

 private:
  template <std::size_t Index>
  static auto* side(auto& content) {
    auto* found = std::get_if<Index>(&content);
    USHER_CHECK(found != nullptr);
    return found;
  }

  std::variant<T, E> content_;
};

template <class E>
class [[nodiscard]] Result<void, E> {
 public:
  Result() = default;
  Result(E error) : error_(std::move(error)) {}
  template <NarrowerError<E> Cause>
  Result(const Cause& cause) : Result(E(cause)) {}

  bool ok() const { return !error_; }
  explicit operator bool() const { return ok(); }

  const E& error() const {
    USHER_CHECK(error_.has_value());
    return *error_;
  }

 private:
  std::optional<E> error_;
};

}  // namespace usher

// Returns the error of a failed Result from the calling function.
#define USHER_TRY(...)                                           \
  do {                                                           \
    if (const auto& usher_tried = (__VA_ARGS__); !usher_tried) { \
      return usher_tried.error();                                \
    }                                                            \
  } while (false)

// The same, and otherwise declares `name` as a reference to the value. It is several statements.
#define USHER_TRY_LET(name, ...)                              \
  auto usher_tried_##name = (__VA_ARGS__);                    \
  if (!usher_tried_##name) return usher_tried_##name.error(); \
  auto& name = *usher_tried_##name /* NOLINT(bugprone-macro-parentheses): it is a name. */
