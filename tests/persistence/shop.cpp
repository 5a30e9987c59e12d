#include "tests/persistence/shop.hpp"

#include "engine/engine.hpp"

namespace usher::persistence {
namespace {

std::vector<Commit> decide_sale() {
  constexpr std::uint32_t kSeats = 60;
  SeededRandom random(1);
  engine::Engine engine(engine::make_state(1));
  std::vector<Commit> commits;
  Bytes records;
  const auto send = [&](const auto& operation) {
    const engine::Context context{.now = testing::kTestEpoch, .random = random};
    const msg::Reply& reply = engine.handle({.id = 1, .body = operation}, context, records);
    USHER_CHECK(reply.status == msg::Status::ok);
  };
  const auto end_commit = [&] {
    commits.push_back({commits.empty() ? 1 : commits.back().last + 1,
                       engine::summarize(engine.state()).sequence, std::exchange(records, {}),
                       engine::state_hash(engine.state())});
  };

  msg::ImportPlan plan{.name = "hall"};
  for (std::uint32_t index = 0; index < kSeats; ++index) {
    const std::string number = std::to_string(index + 1);
    plan.seats.push_back({.id = "stalls-front-" + number, .row = "front", .number = number});
  }
  send(plan);
  end_commit();
  send(msg::AddShowing{.name = "gala",
                       .plan = "hall",
                       .starts_at = to_ms(testing::kTestEpoch + std::chrono::days(10))});
  end_commit();
  for (std::uint32_t seat = 0; seat < kSeats;) {
    for (std::size_t left = commits.size() % 8 == 4 ? 9 : 1; left > 0 && seat < kSeats; --left) {
      send(msg::Book{.order = random.uuid(),
                     .buyer = "buyer-" + std::to_string(seat),
                     .items = {{.showing = "gala", .seats = {seat}}}});
      ++seat;
    }
    end_commit();
  }
  return commits;
}

}  // namespace

const std::vector<Commit>& sale() {
  static const std::vector<Commit> commits = decide_sale();
  return commits;
}

Result<void> Shop::start() {
  store.reset();
  USHER_TRY_LET(opened, open_store(disk, clock, random, options));
  store = std::move(opened);
  const Sequence found = store->report.sequence;
  if (found < sequence()) return Error{"a confirmed commit was lost"};
  while (sequence() < found) ++confirmed;
  if (sequence() != found) return Error{"half of a commit was recovered"};
  if (confirmed > 0 && engine::state_hash(*store->state) != sale()[confirmed - 1].state_hash) {
    return Error{"the recovered state is not the engine's"};
  }
  return {};
}

Result<void> Shop::begin_commit() {
  const Commit& next = sale().at(confirmed);
  return store->log->begin_append(next.first, next.last, next.records);
}

Result<void> Shop::commit(std::size_t count) {
  for (; count > 0; --count, ++confirmed) {
    USHER_TRY(begin_commit());
    for (bool durable = false; !durable;) {
      USHER_TRY_LET(polled, store->log->poll());
      durable = polled;
    }
  }
  return {};
}

Result<void> Shop::serve(std::size_t count) {
  USHER_TRY(start());
  USHER_TRY(commit(count));
  return store->log->seal();
}

Result<SnapshotReport> Shop::snapshot(const SnapshotOptions& settings) {
  return take_snapshot(disk, clock, random, sequence(), settings);
}

FramePlace Shop::end() const {
  auto reader = JournalReader::open(disk, *read_identity(disk), 0);
  while (reader->next_if_valid()->has_value()) {
  }
  return reader->position().next;
}

void ShopOnDisk::flip(const std::string& name, std::uint64_t offset) {
  Bytes bytes = disk.contents(name);
  bytes.at(offset) ^= 1U << (offset % 8);
  disk.put(name, bytes);
}

std::string ShopOnDisk::refusal() {
  const std::uint64_t operations = disk.operations();
  const auto opened = open_store(disk, shop.clock, shop.random, shop.options);
  EXPECT_EQ(disk.operations(), operations);
  return error_of(opened);
}

}  // namespace usher::persistence
