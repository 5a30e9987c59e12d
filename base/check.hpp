#pragma once

namespace usher {

[[noreturn]] void check_failed(const char* condition, const char* file, int line);

}  // namespace usher

// Asserts one of our own invariants, in release builds too. Never use it on bytes that came from
// a socket or a file: those get an error value.
#define USHER_CHECK(condition) \
  ((condition) ? void() : ::usher::check_failed(#condition, __FILE__, __LINE__))
