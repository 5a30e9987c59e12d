#pragma once

#include "bench/sale.hpp"

namespace usher::bench {

// Chooses requests and takes their replies. The driver decides when, and how many.
class Script {
 public:
  virtual ~Script() = default;

  virtual Task next() = 0;
  // Called once for each task, however often it had to be sent. Returns whether the request
  // changed the server's state.
  virtual bool answered(const Task& task, const msg::Reply& reply, bool resent) = 0;
  // At a set rate, true ends the run early: nothing more is sent.
  virtual bool is_done() const { return false; }
};

}  // namespace usher::bench
