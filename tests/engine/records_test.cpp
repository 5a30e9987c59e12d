#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using Records = BoxOffice;

TEST_F(Records, ADecisionSaysEnoughToBeAnEvent) {
  const Sequence first = sequence() + 1;
  const std::size_t from = journal.size();
  lock("li \"the\" buyer", {seats({7})});
  wait(5min);
  std::vector<std::string> lines;
  ASSERT_TRUE(print_records(first, ByteView(journal).subspan(from),
                            [&](Sequence, const std::string& line) { lines.push_back(line); }));
  ASSERT_THAT(lines, SizeIs(2));
  for (const char* fact :
       {R"("sequence":4,"at":"2027-01-15T08:05:00.000Z","type":"order_expired")",
        R"("buyer":"li \u0022the\u0022 buyer")", R"("showing":"gala")", R"({"seat":7})"}) {
    EXPECT_THAT(lines[1], HasSubstr(fact));
  }
}

TEST_F(Records, DamagedOnesAreAnErrorAndNeverACrash) {
  journal.clear();
  engine = std::make_unique<Engine>(make_state(1));
  send(hall(2));
  add_showing("gala");
  const Uuid order = buy("li", {seats({0, 1}), floor(1)}, "pay-1");
  send(msg::RefundOrder{random.uuid(), order, {seats({1})}});
  int refused = 0;
  for (std::size_t at = 0; at < journal.size(); ++at) {
    Bytes damaged = journal;
    damaged[at] ^= 1 << random.below(8);
    refused += !replay(*make_state(1), 1, damaged);
  }
  EXPECT_GT(refused, 100);
  EXPECT_THAT(replay(*make_state(1), 2, journal).error().message, HasSubstr("1 to 1 are missing"));
  EXPECT_THAT(replay(*make_state(1), 1, Bytes{0, 127, 0}).error().message,
              HasSubstr("type 127 is unknown"));
}

TEST_F(Records, AReplayRefusesToSellASeatTwice) {
  const Bytes before = journal;
  lock("li", {seats({0})});
  Bytes both = std::exchange(journal, before);
  restart();
  lock("wu", {seats({0})});
  append(both, ByteView(journal).subspan(before.size()));
  EXPECT_THAT(replay(*make_state(1), 1, both).error().message, HasSubstr("is not free"));
}

}  // namespace
}  // namespace usher::engine
