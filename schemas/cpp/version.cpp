#include "schemas/cpp/version.hpp"

namespace usher {

std::string_view release_version() { return USHER_VERSION; }

}  // namespace usher
