#include "tests/simulation/referee.hpp"

#include <fmt/format.h>

#include "engine/events/events.hpp"

namespace usher::simulation {

void Referee::fail(const Error& error) {
  if (!failure_) failure_ = error;
}

void Referee::on_engine_call(model::Step step) {
  if (failure_) return;
  std::vector<msg::Event> events = note_events(step.records);
  if (const auto kept = laws_.follow(step, std::move(events), events_.size()); !kept)
    fail(kept.error());
  if (const auto followed = model_.follow(step); !followed) fail(followed.error());
  now_ = to_ms(step.now);
  if (step.request) {
    const std::uint64_t id = step.request->id;
    if (std::exchange(last_id_by_customer_[id >> 32], id) >= id) {
      fail({"a request was decided twice, out of order, or after its client had reconnected"});
    }
    unreceived_[id] = {step.reply, model_.sequence()};
  }
  // The model learns ticket codes from replies, so it must see those again after a crash.
  if (!step.records.empty() || (step.memory_short && !step.request) ||
      std::holds_alternative<msg::Tickets>(step.reply.body)) {
    steps_since_start_.push_back(std::move(step));
  }
}

void Referee::on_reply_received(const msg::Reply& reply) {
  const auto made = unreceived_.extract(reply.id);
  if (made.empty() || made.mapped().reply != reply) {
    fail({"a client got a reply that the engine did not make: " + model::print(reply.body)});
    return;
  }
  // Reads and refusals count too: the client now knows something of all that they saw.
  acknowledged_ = std::max(acknowledged_, made.mapped().saw);
}

std::vector<msg::Event> Referee::note_events(ByteView records) {
  std::vector<msg::Event> made;
  for (engine::EventReader reader(records); reader.unread_bytes() > 0;) {
    USHER_CHECK(reader.next());
    std::optional<msg::Event>& event = events_.emplace_back(reader.event());
    if (!event) continue;
    event->sequence = events_.size();
    made.push_back(*event);
  }
  return made;
}

void Referee::on_events_read(Sequence after, Sequence last, std::vector<msg::Event> events) {
  if (failure_) return;
  std::vector<msg::Event> made;
  for (Sequence at = after; at < std::min<Sequence>(last, events_.size()); ++at) {
    if (events_[at]) made.push_back(*events_[at]);
  }
  for (msg::Event& event : events) event.cursor.clear();
  if (last < after || last > events_.size() || events != made) {
    fail({fmt::format("a consumer's events after {} are not those that were decided", after)});
  }
  acknowledged_ = std::max(acknowledged_, last);
}

Result<void> Referee::go_back_to(Sequence sequence) {
  if (sequence < std::max(acknowledged_, model_at_start_.sequence())) {
    return Error{
        fmt::format("decisions up to {} were acknowledged or recovered, and only {} survived",
                    std::max(acknowledged_, model_at_start_.sequence()), sequence)};
  }
  model_ = model_at_start_;
  for (const model::Step& step : steps_since_start_) {
    if (model_.sequence() >= sequence && !step.records.empty()) break;
    USHER_TRY(engine::replay(*full_replay_, model_.sequence() + 1, step.records));
    USHER_TRY(model_.follow(step));
  }
  if (model_.sequence() != sequence) {
    return Error{"what survived is not a whole number of the requests that were decided"};
  }
  model_.restart();
  model_at_start_ = model_;
  steps_since_start_.clear();
  events_.resize(sequence);
  unreceived_.clear();
  return laws_.go_back_to(sequence);
}

Result<void> Referee::check_recovered(const engine::State& state, engine::FiledPages& files,
                                      Instant now) {
  USHER_TRY(go_back_to(engine::summarize(state).sequence));
  USHER_TRY(engine::check_invariants(state));
  if (engine::state_hash(state) != engine::state_hash(*full_replay_)) {
    return Error{"the snapshot and the journal after it differ from a full replay"};
  }
  // The audit may make decisions, so it needs an engine and a model of its own.
  testing::FilingsInMemory all_files(&files);
  engine::Engine auditor(model::copy_by_snapshot(state, all_files));
  SeededRandom random(0);
  const Instant not_before = engine::summarize(state).last_decided_at;
  return model::Model(model_).audit(
      auditor, {.now = std::max(now, not_before), .random = random, .filed_pages = &all_files});
}

void Referee::on_recovery(const engine::State& state, engine::FiledPages& files, Instant now) {
  if (failure_) return;
  if (const auto checked = check_recovered(state, files, now); !checked) fail(checked.error());
}

}  // namespace usher::simulation
