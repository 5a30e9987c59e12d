// The pages: those built in, or those of a folder. Immutable, and so thread-safe.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/message.hpp"
#include "web/settings.hpp"

namespace usher::web {

struct EmbeddedPage {
  // Like "lib/api.js".
  std::string_view path;
  std::string_view bytes;
};

// The files under web/pages/, and their libraries under "vendor/". The build writes the definition,
// with embed_pages.cmake.
std::vector<EmbeddedPage> embedded_pages();

class Pages {
 public:
  // A folder is read afresh for each request, so that an edit shows at once. The libraries are
  // always those built in.
  explicit Pages(const WebSettings& settings);

  // "/" is index.html, and "/x" is x.html. Names that begin with a dot are never served.
  std::optional<HttpReply> find(const std::vector<std::string>& parts) const;

 private:
  HttpReply reply_with(std::string_view path, std::string bytes) const;

  std::filesystem::path folder_;
  // Content security policies: that of embed.html, and that of everything else.
  std::string embed_policy_;
  std::string policy_;
  std::map<std::string, HttpReply, std::less<>> built_in_;
};

}  // namespace usher::web
