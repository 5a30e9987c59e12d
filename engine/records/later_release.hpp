// The error for stored bytes that are whole, but hold something that this release does not know.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace usher::engine {

inline constexpr std::string_view kLaterRelease =
    " is unknown; a later release may have written it";

inline Error from_later_release(std::string what) { return {what.append(kLaterRelease)}; }

// Also once callers have put the file and the place in front of it.
inline bool is_from_later_release(const Error& error) {
  return error.message.ends_with(kLaterRelease);
}

}  // namespace usher::engine
