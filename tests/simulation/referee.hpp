#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "tests/model/model.hpp"
#include "tests/simulation/law_watch.hpp"
#include "tests/simulation/simulation.hpp"

namespace usher::simulation {

// Watches the engine from inside and the clients from outside, and remembers the first broken
// promise. It outlives crashes.
class Referee {
 public:
  explicit Referee(Tally& tally) : laws_(tally) {}

  // A request's id is its customer's number in the high half, and a rising count in the low.
  static std::uint64_t request_id(std::uint32_t customer, std::uint32_t count) {
    return std::uint64_t{customer} << 32 | count;
  }

  void on_engine_call(model::Step step);
  void on_reply_received(const msg::Reply& reply);
  // A consumer got these for the decisions after `after`, up to `last`.
  void on_events_read(Sequence after, Sequence last, std::vector<msg::Event> events);
  // Goes back to what survived, and checks that this is all that any client was told of.
  void on_recovery(const engine::State& state, engine::FiledPages& files, Instant now);

  void fail(const Error& error);
  const std::optional<Error>& failure() const { return failure_; }
  // The engine's time at its last call.
  model::Time now() const { return now_; }
  Sequence sequence() const { return model_.sequence(); }
  const model::World& world() const { return model_.world(); }

 private:
  struct Made {
    msg::Reply reply;
    Sequence saw = 0;
  };

  std::vector<msg::Event> note_events(ByteView records);
  Result<void> go_back_to(Sequence sequence);
  Result<void> check_recovered(const engine::State& state, engine::FiledPages& files, Instant now);

  LawWatch laws_;
  model::Model model_;
  model::Model model_at_start_;
  std::vector<model::Step> steps_since_start_;
  // Every decision up to the start, replayed from the first and never snapshotted.
  engine::StatePtr full_replay_ = engine::make_state(0);

  // One for each decision, as the engine made it; none for housekeeping.
  std::vector<std::optional<msg::Event>> events_;
  std::map<std::uint64_t, Made> unreceived_;
  std::map<std::uint32_t, std::uint64_t> last_id_by_customer_;
  Sequence acknowledged_ = 0;
  model::Time now_ = 0;
  std::optional<Error> failure_;
};

}  // namespace usher::simulation
