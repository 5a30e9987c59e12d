// What RFC 9110 and RFC 9112 ask of a request's header, beyond the syntax that the parser checks.
#pragma once

#include "web/message.hpp"

namespace usher::web {

// After a refusal the connection must close, since a proxy may have read the request another way.
Result<void, HttpReply> check_head(const HttpRequest& request, bool is_http_1_1);

}  // namespace usher::web
