#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/tls.hpp"
#include "gateway/tokens.hpp"

namespace usher::server {

// Who may connect, and how. These are the settings that can change while the server runs.
struct Access {
  // With none, whoever connects is an admin.
  std::vector<gateway::Token> tokens;
  // With it, the port takes nothing but TLS.
  std::optional<TlsContext> tls;
};

// Refuses to let other machines in without a token.
Result<void> check_exposure(const Access& access, std::string_view host, bool is_loopback);

// A slip in a file must not take the lock off a running server, or shut out its plain clients.
Result<void> check_reload(const Access& before, const Access& after);

}  // namespace usher::server
