// The launch script against the engine, in made-up time.
#include <gmock/gmock.h>

#include "bench/audits/audits.hpp"
#include "bench/load.hpp"
#include "engine/engine.hpp"
#include "tests/bench/in_place.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::bench {
namespace {

TEST(Launch, KeepsItsMixAndChangesStateWhileShowingsFillUp) {
  // A whole showing and the start of the next, at a hundredth of the usual rate and size.
  const Shape shape{.pace = {.requests = 36'000, .rate = 1000}, .seats = 1000};
  const Workload& launch = **workload_named("launch");
  Sale sale(7, shape.seed, 1000, launch.showings(shape));
  ASSERT_EQ(sale.showings().size(), 2);
  ReplyLog log(sale);
  const auto script = launch.script(shape, log);

  engine::Engine core(engine::make_state(1));
  SeededRandom random(1);
  engine::Context context{.now = testing::kTestEpoch, .random = random};
  const auto decide = [&](const Task& task) -> const msg::Reply& {
    Bytes records;
    core.advance(context, records);
    return core.handle(sale.request(task, 1), context, records);
  };
  sale.set_start(context.now + std::chrono::days(1));
  decide({Action::import_plan});
  for (const Pair pair : {0, 500}) decide({.action = Action::add_showing, .pair = pair});

  std::map<Action, int> sent;
  for (int second = 0; second < 36; ++second) {
    int changes = 0;
    for (int tick = 0; tick < 1000; ++tick, context.now += Duration(1)) {
      const Task task = script->next();
      ++sent[task.action];
      changes += script->answered(task, in_place(decide(task)), false) ? 1 : 0;
    }
    EXPECT_GT(changes, 800) << "in second " << second;
  }
  EXPECT_NEAR((sent[Action::lock] + sent[Action::short_lock]) / 360.0, 35, 0.2);
  EXPECT_NEAR(sent[Action::renew] / 360.0, 33, 0.2);
  EXPECT_NEAR(sent[Action::release] / 360.0, 30, 0.2);
  EXPECT_NEAR(sent[Action::sell] / 360.0, 1, 0.05);
  EXPECT_EQ(sent[Action::seat_map], 360);
  EXPECT_GT(sent[Action::short_lock], 360);

  Violations violations;
  audit_history(log, context.now, violations);
  EXPECT_THAT(violations.first, ::testing::IsEmpty());
}

}  // namespace
}  // namespace usher::bench
