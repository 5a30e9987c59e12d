// The pages: those built in, or those of a folder. Immutable, and so thread-safe.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "web/message.hpp"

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
  explicit Pages(std::filesystem::path folder);

  // "/" is index.html, and "/x" is x.html. Names that begin with a dot are never served.
  std::optional<HttpReply> find(const std::vector<std::string>& parts) const;

 private:
  std::filesystem::path folder_;
  std::map<std::string, HttpReply, std::less<>> built_in_;
};

}  // namespace usher::web
