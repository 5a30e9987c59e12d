#pragma once

#include <optional>

#include "base/result.hpp"
#include "base/sequence.hpp"
#include "schemas/messages.hpp"

namespace usher::server {

// Takes snapshots away from the engine, one at a time. One thread drives it.
class Snapshotter {
 public:
  virtual ~Snapshotter() = default;

  // Begins a snapshot of the decisions up to `durable`.
  virtual Result<void> start(Sequence durable) = 0;

  // The outcome of the snapshot begun, once it has one. It does not block.
  virtual std::optional<Result<msg::Snapshot>> poll() = 0;

  // Abandons the snapshot begun. That loses nothing.
  virtual void cancel() = 0;
};

}  // namespace usher::server
