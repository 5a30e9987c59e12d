#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "api/urls.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "base/tls.hpp"
#include "client/cpp/transport/socket.hpp"
#include "webhooks/signature.hpp"

namespace usher::webhooks {

struct Receiver {
  api::HttpUrl url;
  // Set for HTTPS.
  std::optional<TlsContext> tls;
  // For one post, from connecting to the end of the reply.
  Duration timeout;
};

// What matters of a receiver's reply.
struct PostReply {
  unsigned status = 0;
  // The value of Retry-After, or empty.
  std::string retry_after;
};

// A blocking HTTP/1.1 client for one URL, which keeps its connection for the next post. It follows
// no redirects and uses no proxy. Not thread-safe.
class Poster {
 public:
  explicit Poster(Receiver receiver) : receiver_(std::move(receiver)) {}

  // After an error the receiver may or may not have the message.
  Result<PostReply> post(const SignatureHeaders& headers, std::string_view json);

 private:
  Result<PostReply> attempt(std::string_view request, client::Deadline deadline);
  Result<client::Socket> connect(client::Deadline deadline) const;

  Receiver receiver_;
  std::optional<client::Socket> idle_;
};

}  // namespace usher::webhooks
