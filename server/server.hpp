#pragma once

#include <cstdint>
#include <memory>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/store.hpp"
#include "server/maintenance/snapshotter.hpp"
#include "server/pipeline/replica.hpp"
#include "server/settings.hpp"

namespace usher::server {

// The stages of stages.hpp on five threads: gateway, engine, journal, maintenance and reader. A
// failure of the disk ends the process. The metrics endpoint, if there is one, has its own thread.
class Server {
 public:
  // Returns once clients can connect. The clock, the snapshotter, the store's disk and any replica
  // must outlive the server.
  static Result<std::unique_ptr<Server>> start(ServerSettings settings, persistence::Store store,
                                               Clock& clock, Snapshotter& snapshotter,
                                               Replica* replica = nullptr);

  // Stops reading, decides and answers the requests already taken, and seals the journal.
  virtual ~Server() = default;

  virtual std::uint16_t port() const = 0;
  // 0 if there is no metrics endpoint.
  virtual std::uint16_t metrics_port() const = 0;

  // Returns once it is in force. Open connections keep their certificate, and end if their token
  // is gone or changed.
  virtual void set_access(const Access& access) = 0;

  // The rest is for a server with a replica. Any thread may call it.
  virtual Sequence durable_sequence() const = 0;
  // Has the engine look at the replica.
  virtual void wake() = 0;
  // Waits until all that has been decided is durable and answered. False if that takes too long.
  virtual bool settle(Duration patience) = 0;
  // Sends no other reply, and tells its clients so. Only destroying it is left.
  virtual void depose(const std::string& why) = 0;
};

// Refuses to let other machines in without a token.
Result<void> check_exposure(const Access& access, std::string_view host, bool is_loopback);

}  // namespace usher::server
