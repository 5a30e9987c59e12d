// Snapshots are taken by a child process, which rebuilds the state from the files. The engine is
// never paused or forked, and the child's memory goes back to the system when it ends.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "base/result.hpp"
#include "base/sequence.hpp"
#include "persistence/options.hpp"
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

// The parent's side. The child runs where the calling thread may, and dies with that thread.
class SnapshotProcess final : public Snapshotter {
 public:
  // `command` is a program's path and arguments, to which start() adds the sequence. The program
  // prints what run_snapshot_child() returns and exits with 0, or else prints why not.
  explicit SnapshotProcess(std::vector<std::string> command);
  SnapshotProcess(const SnapshotProcess&) = delete;
  SnapshotProcess& operator=(const SnapshotProcess&) = delete;
  ~SnapshotProcess() override { cancel(); }

  Result<void> start(Sequence durable) override;
  std::optional<Result<msg::Snapshot>> poll() override;
  void cancel() override;

 private:
  std::string take_output();

  const std::vector<std::string> command_;
  pid_t child_ = 0;
  int output_ = -1;
};

// The child's side. It lowers the process's priority for good, and takes the snapshot.
Result<std::string> run_snapshot_child(const std::string& folder, Sequence durable, pid_t parent,
                                       const persistence::SnapshotOptions& options);

}  // namespace usher::server
