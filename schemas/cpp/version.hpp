#pragma once

#include <cstdint>
#include <string_view>

namespace usher {

// What a hello carries. Added fields and operations do not change it.
inline constexpr std::uint32_t kProtocolVersion = 1;

// The version of this build, such as "0.1.0".
std::string_view release_version();

}  // namespace usher
