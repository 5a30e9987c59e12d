// An HTTP connection. For its network thread only.
#pragma once

#include "web/net/net_thread.hpp"

namespace usher::web {

// Serves a new socket's requests one at a time, or turns it away if it has no place.
void serve_connection(NetThread& net, HttpSocket socket, OpenConnections::Place place,
                      const Ip& ip);

}  // namespace usher::web
