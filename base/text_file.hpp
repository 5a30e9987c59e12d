#pragma once

#include <cstddef>
#include <string>

#include "base/result.hpp"

namespace usher {

// The text of a short file that a person may have saved, without any byte order mark. Errors name
// the file and quote none of it, since it may hold a secret.
Result<std::string> read_text_file(const std::string& path, std::size_t max_kib = 8);

// "cannot ACTION PATH: " and the reason in errno.
Error file_error(const char* action, const std::string& path);

}  // namespace usher
