// ETags and compression.
#pragma once

#include "web/message.hpp"

namespace usher::web {

// Works out the ETag and the compressed body once, for a reply that will be sent many times.
HttpReply prepared(HttpReply reply);

// For a successful GET that anyone may see: answers 304 if the caller has the body already, and
// compresses it if the caller can take that.
HttpReply negotiated(const HttpRequest& request, HttpReply reply);

}  // namespace usher::web
