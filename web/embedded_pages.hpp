// The files under web/pages/. The build writes the definition, with embed_pages.cmake.
#pragma once

#include <string_view>
#include <vector>

namespace usher::web {

struct EmbeddedPage {
  // Like "admin/charts.js".
  std::string_view path;
  std::string_view bytes;
};

std::vector<EmbeddedPage> embedded_pages();

}  // namespace usher::web
