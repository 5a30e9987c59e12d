#include "base/check.hpp"

#include <cstdio>
#include <cstdlib>

namespace usher {

void check_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "usher: internal check failed at %s:%d: %s\n", file, line, condition);
  std::abort();
}

}  // namespace usher
