#pragma once

#include <cstdint>
#include <memory>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/store.hpp"
#include "server/settings.hpp"
#include "server/snapshotter.hpp"

namespace usher::server {

// The stages of pipeline.hpp on five threads: gateway, engine, journal, housekeeping and reader. A
// failure of the disk ends the process. The metrics endpoint, if there is one, has its own thread.
class Server {
 public:
  // Returns once clients can connect. The clock, the snapshotter and the store's disk must
  // outlive the server.
  static Result<std::unique_ptr<Server>> start(const Settings& settings, persistence::Store store,
                                               Clock& clock, Snapshotter& snapshotter);

  // Stops reading, decides and answers the requests already taken, and seals the journal.
  virtual ~Server() = default;

  virtual std::uint16_t port() const = 0;
  // 0 if there is no metrics endpoint.
  virtual std::uint16_t metrics_port() const = 0;

  // Returns once it is in force. Open connections keep their certificate, and end if their token
  // is gone or changed. See check_reload().
  virtual void set_access(const Access& access) = 0;
};

}  // namespace usher::server
