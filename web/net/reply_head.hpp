// The status line and headers of a reply, those for other origins included.
#pragma once

#include <string>

#include "web/message.hpp"
#include "web/settings.hpp"

namespace usher::web {

std::string reply_head(const HttpRequest& request, const HttpReply& reply,
                       const WebSettings& settings, bool keeps_alive);

// The answer to OPTIONS, with which a browser asks what a script from another origin may send.
HttpReply preflight_reply();

}  // namespace usher::web
