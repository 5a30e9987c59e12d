#include "server/access.hpp"

#include <fmt/format.h>

namespace usher::server {

Result<void> check_exposure(const Access& access, std::string_view host, bool is_loopback) {
  if (is_loopback || !access.tokens.empty()) return {};
  return Error{fmt::format(
      "will not listen on {} without tokens, because anyone who reached it could sell, refund and "
      "change everything. Run `usher token new NAME --role admin`, put the lines that it prints in "
      "a file, and start with --config FILE; or listen on 127.0.0.1",
      host)};
}

Result<void> check_reload(const Access& before, const Access& after) {
  if (!before.tokens.empty() && after.tokens.empty()) {
    return Error{"removing the last token takes a restart"};
  }
  if (before.tls.has_value() != after.tls.has_value()) {
    return Error{"turning TLS on or off takes a restart"};
  }
  return {};
}

}  // namespace usher::server
