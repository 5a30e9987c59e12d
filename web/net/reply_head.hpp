// The status line and headers of a reply. Thread-safe.
#pragma once

#include <string>

#include "web/message.hpp"
#include "web/settings.hpp"

namespace usher::web {

// How the reader tells where the body ends.
enum class BodyEnd { by_length, by_last_chunk, by_closing };

// With the headers for other origins.
std::string reply_head(const HttpRequest& request, const HttpReply& reply,
                       const WebSettings& settings, BodyEnd end, bool keeps_alive);

}  // namespace usher::web
