#pragma once

#include "server/metrics/latency_meter.hpp"
#include "server/pipeline/engine_stage.hpp"
#include "server/pipeline/journal_stage.hpp"
#include "server/pipeline/reply_stage.hpp"
#include "server/snapshots/snapshot_scheduler.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/fake_client.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::server {

using msg::Status;
using testing::Outcomes;

// The real stages on one thread, with one client and a showing on sale.
struct StagesRig {
  explicit StagesRig(const ServerSettings& settings = {})
      : pipeline(settings.pipeline),
        gateway(settings.gateway, {}, clock, pipeline.requests),
        replies(pipeline, gateway),
        engine(pipeline, engine::make_state(1), settings.engine, {}, clock, random),
        journal(pipeline, log, 0, settings.journal, clock),
        snapshots(pipeline, 0, 0, settings.snapshots, snapshotter, clock) {
    client->say_hello();
    client->send(2, hall_of(100));
    client->send(3, gala_after(clock.wall()));
    USHER_CHECK(run() == Outcomes({{1, Status::ok}, {2, Status::ok}, {3, Status::ok}}));
  }

  // Steps every stage until all are at rest, and returns what the client heard.
  Outcomes run() {
    for (bool active = true; active;) {
      active = client->pump();
      if (gateway.take_requests()) {
        latency.note_intake();
        active = true;
      }
      engine_step = engine.step();
      active |= engine_step.published;
      if (!journal_failed) {
        const Result<JournalStage::Step> step = journal.step();
        journal_failed = !step;
        active |= step && step->released;
      }
      active |= snapshots.step();
      active |= replies.step() || gateway.has_work();
      latency.note_replies(replies.answered());
      gateway.flush();
    }
    last_replies = client->take_replies();
    return testing::outcomes_of(last_replies);
  }

  Outcomes ask(std::uint64_t id, msg::Operation operation) {
    client->send(id, std::move(operation));
    return run();
  }

  Outcomes pass(std::chrono::nanoseconds time) {
    clock.advance(time);
    return run();
  }

  template <class Answer>
  const Answer& answer() const {
    return std::get<Answer>(last_replies.at(0).body);
  }

  Pipeline pipeline;
  testing::FakeClock clock;
  SeededRandom random{1};
  FakeLog log;
  FakeSnapshotter snapshotter;
  gateway::Gateway gateway;
  ReplyStage replies;
  LatencyMeter latency{pipeline, clock};
  EngineStage engine;
  JournalStage journal;
  SnapshotScheduler snapshots;
  std::shared_ptr<testing::FakeClient> client = testing::FakeClient::connect(gateway);

  EngineStage::Step engine_step;
  bool journal_failed = false;
  std::vector<msg::Reply> last_replies;
};

inline Outcomes only(std::uint64_t id, Status status = Status::ok) { return {{id, status}}; }

}  // namespace usher::server
