#include "base/text_file.hpp"

#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include <fmt/format.h>

namespace usher {

Error file_error(const char* action, const std::string& path) {
  const int cause = errno;
  return Error{
      fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(cause))};
}

Result<std::string> read_text_file(const std::string& path, std::size_t max_kib) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

  std::ifstream file(path, std::ios::binary);
  if (!file) return file_error("read", path);
  std::string text(max_kib * 1024 + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (file.bad()) return file_error("read", path);
  if (!file.eof()) {
    return Error{fmt::format("{} is over {} KiB long: is it the right file?", path, max_kib)};
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  if (text.find('\0') != std::string::npos) {
    return Error{path + " is UTF-16 or not text: save it as UTF-8"};
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

}  // namespace usher
