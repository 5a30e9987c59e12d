// load_state_chunk() in steps, so that several threads can load one snapshot. Each has a loader of
// its own, which the state must outlive. After an error the state must be thrown away.
#pragma once

#include <memory>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace usher::engine {

struct State;

// The chunk may be anything.
bool holds_orders(ByteView chunk);

class ChunkLoader {
 public:
  explicit ChunkLoader(State& state);
  ~ChunkLoader();

  // Does all that changes no state, and may run while another loader prepares or adds. A chunk that
  // holds orders needs all the earlier ones that do not to have been added. The chunk must last
  // until add().
  Result<void> prepare(ByteView chunk);
  // Adds what was prepared. Chunks are added one at a time, and in order.
  Result<void> add();
  // When all chunks are added, each loader must finish, one at a time. Only then is the state
  // whole.
  Result<void> finish();

 private:
  struct Work;
  State& state_;
  std::unique_ptr<Work> work_;
};

}  // namespace usher::engine
