#pragma once

#include "web/net/site.hpp"

namespace usher::web {

// Serves a new socket's requests one at a time, or turns it away if there are too many.
void serve_connection(Site& site, HttpSocket socket, const Ip& ip);

}  // namespace usher::web
