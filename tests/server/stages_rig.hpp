#pragma once

#include "server/stages.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/fake_client.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::server {

using msg::Status;
using testing::Outcomes;

struct FakePlatform {
  testing::FakeClock clock;
  SeededRandom random{1};
  FakeLog log;
  FakeSnapshotter snapshotter;
  testing::MemoryDisk disk;
  persistence::Store store{.state = engine::make_state(1), .disk = &disk};
};

// The real stages on one thread, with one client and a showing on sale.
struct StagesRig : FakePlatform, Stages {
  explicit StagesRig(const ServerSettings& settings = {})
      : Stages(settings, store, log, clock, random, snapshotter) {
    client->say_hello();
    client->send(2, hall_of(100));
    client->send(3, gala_after(clock.wall()));
    USHER_CHECK(run() == Outcomes({{1, Status::ok}, {2, Status::ok}, {3, Status::ok}}));
  }

  // Steps every stage until all are at rest, and returns what the client heard.
  Outcomes run() {
    for (bool active = true; active;) {
      active = client->pump();
      active |= replies.take_requests();
      active |= steps_long_frames && long_frames.step();
      engine_step = engine.step();
      active |= engine_step.published;
      if (!journal_failed) {
        const Result<JournalStage::Step> step = journal.step();
        journal_failed = !step;
        active |= step && step->released;
      }
      active |= snapshots.step();
      active |= replies.step() || gateway.has_work();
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

  std::shared_ptr<testing::FakeClient> client = testing::FakeClient::connect(gateway);

  EngineStage::Step engine_step;
  bool journal_failed = false;
  bool steps_long_frames = true;
  std::vector<msg::Reply> last_replies;
};

inline Outcomes only(std::uint64_t id, Status status = Status::ok) { return {{id, status}}; }

}  // namespace usher::server
