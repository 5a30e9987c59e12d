#pragma once

#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "engine/engine.hpp"
#include "tests/model/world.hpp"

namespace usher::model {

// One call of Engine::handle or, without a request, of Engine::advance.
struct Step {
  Step(const engine::Context& context, ByteView made);

  Instant now;
  std::string caller;
  engine::Limits limits;
  bool memory_short = false;
  // While the server is at capacity, the facts that its refusals must give.
  std::optional<msg::Refusal> at_capacity;
  Sequence filed_through = 0;
  Bytes records;
  std::optional<msg::Request> request;
  msg::Reply reply;
};

// A slow, obvious Usher that checks the fast one. When a timer fires is the engine's choice, so the
// model reads that from the records and checks only that it was due. All else it works out itself.
// Copy it to keep a point to return to.
class Model {
 public:
  // An error says how the engine departed from the model, which is then of no further use.
  Result<void> follow(const Step& step);

  // Asks an engine for all that it holds, and compares. The engine must be at the model's sequence.
  Result<void> audit(engine::Engine& engine, const engine::Context& context);

  const World& world() const { return world_; }
  Sequence sequence() const { return sequence_; }

 private:
  // Returns how many of the records were not a timer's.
  Result<int> follow_timers(const Step& step);
  Result<void> check_reply(const Step& step, int decisions, bool any_overdue);

  World world_;
  Sequence sequence_ = 0;
  // Steps of the timers in a row that did nothing about an overdue lock.
  std::size_t idle_steps_ = 0;
};

// A message on one line, for reports.
std::string print(const msg::Operation& operation);
std::string print(const msg::Answer& answer);

}  // namespace usher::model
