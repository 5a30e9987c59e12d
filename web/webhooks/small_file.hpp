#pragma once

#include <string>

#include "base/result.hpp"

namespace usher::webhooks {

// The text of a file of a few lines that a person may have saved, without any byte order mark.
// Errors name the file, and quote none of it.
Result<std::string> read_small_file(const std::string& path);

// "cannot ACTION PATH: " and the reason in errno.
Error file_error(const char* action, const std::string& path);

}  // namespace usher::webhooks
