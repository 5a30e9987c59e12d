#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "client/cpp/transport/address.hpp"

namespace usher::webhooks {

// Where messages are posted. Every part is safe to put in a request as it stands.
struct Url {
  bool is_https = false;
  client::Address address;
  // The host and any port, as written.
  std::string authority;
  // The path and query. They may hold a secret, so they are never logged.
  std::string target;
};

// Takes http:// and https:// only. Errors do not quote the text.
Result<Url> parse_url(std::string_view text);

}  // namespace usher::webhooks
