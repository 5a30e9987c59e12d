#include "web/pages.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace usher::web {
namespace {

constexpr std::uintmax_t kLargestPageBytes = std::uintmax_t{16} << 20;

std::string page_policy(const WebSettings& settings, const std::vector<std::string>& framers) {
  std::string images = "'self' data: blob:";
  for (const std::string& origin : settings.image_origins) images.append(" ").append(origin);
  return fmt::format(
      "default-src 'self'; img-src {}; media-src 'self' blob: mediastream:; object-src 'none'; "
      "base-uri 'none'; form-action 'self'; frame-ancestors {}",
      images, framers.empty() ? "'none'" : fmt::to_string(fmt::join(framers, " ")));
}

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

bool is_plain_file_name(const std::string& part) {
  return !part.empty() && !part.starts_with('.') && part.find('/') == std::string::npos &&
         !has_control_characters(part);
}

}  // namespace

Pages::Pages(const WebSettings& settings)
    : folder_(settings.pages),
      embed_policy_(page_policy(settings, settings.embed_origins)),
      policy_(page_policy(settings, {})) {
  for (const auto& [path, bytes] : embedded_pages()) {
    if (!folder_.empty() && !path.starts_with("vendor/")) continue;
    built_in_.emplace(path, prepared(reply_with(path, std::string(bytes))));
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
  return reply_with(path, std::move(bytes));
}

HttpReply Pages::reply_with(std::string_view path, std::string bytes) const {
  return HttpReply::content(type_of_file(path), std::move(bytes))
      .with("Content-Security-Policy", path == "embed.html" ? embed_policy_ : policy_)
      .with("Referrer-Policy", "no-referrer");
}

}  // namespace usher::web
