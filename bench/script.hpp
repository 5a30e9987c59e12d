#pragma once

#include "bench/sale.hpp"
#include "client/cpp/transport/socket.hpp"

namespace usher::bench {

// Chooses requests and takes their replies. The driver decides when, and how many.
class Script {
 public:
  virtual ~Script() = default;

  // Without a set rate, whether next() has a task. If not, it is asked again in a few milliseconds.
  virtual bool is_ready(client::Deadline /*now*/) { return true; }
  virtual Task next() = 0;
  // Called once for each task, however often it had to be sent. Returns whether the request
  // changed the server's state.
  virtual bool answered(const Task& task, const msg::Reply& reply, bool resent) = 0;
  // True ends the run early: nothing more is sent.
  virtual bool is_done() const { return false; }
};

}  // namespace usher::bench
