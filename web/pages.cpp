#include "web/pages.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace usher::web {
namespace {

constexpr std::uintmax_t kLargestPageBytes = std::uintmax_t{16} << 20;
constexpr std::string_view kPagePolicy =
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'";

std::string_view type_of_file(std::string_view path) {
  static constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".json", "application/json"},
      {".webmanifest", "application/manifest+json"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".webp", "image/webp"},
      {".ico", "image/x-icon"},
      {".woff2", "font/woff2"}};
  for (const auto& [ending, type] : kTypes) {
    if (path.ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

HttpReply page_reply(std::string_view path, std::string bytes) {
  return HttpReply::content(type_of_file(path), std::move(bytes))
      .with("Content-Security-Policy", std::string(kPagePolicy))
      .with("Referrer-Policy", "no-referrer");
}

bool is_plain_file_name(const std::string& part) {
  return !part.empty() && !part.starts_with('.') && part.find('/') == std::string::npos &&
         !has_control_characters(part);
}

}  // namespace

Pages::Pages(std::filesystem::path folder) : folder_(std::move(folder)) {
  for (const auto& [path, bytes] : embedded_pages()) {
    if (!folder_.empty() && !path.starts_with("vendor/")) continue;
    built_in_.emplace(path, prepared(page_reply(path, std::string(bytes))));
  }
}

std::optional<HttpReply> Pages::find(const std::vector<std::string>& parts) const {
  if (!std::ranges::all_of(parts, is_plain_file_name)) return std::nullopt;
  std::string path = parts.empty() ? "index" : fmt::to_string(fmt::join(parts, "/"));
  if (!std::filesystem::path(path).has_extension()) path += ".html";
  if (const auto found = built_in_.find(path); found != built_in_.end()) return found->second;
  if (folder_.empty()) return std::nullopt;
  // Only a regular file has a size.
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(folder_ / path, error);
  if (error || size > kLargestPageBytes) return std::nullopt;
  std::string bytes(size, '\0');
  std::ifstream file(folder_ / path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) return std::nullopt;
  return page_reply(path, std::move(bytes));
}

}  // namespace usher::web
