#include "engine/records/chunk_loader.hpp"

#include <array>

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class ChunkLoaders : public BoxOffice {
 protected:
  std::vector<Bytes> save() {
    std::vector<Bytes> chunks;
    EXPECT_TRUE(save_state(engine->state(), [&](ByteView chunk) {
      chunks.emplace_back(chunk.begin(), chunk.end());
      return Result<void>();
    }));
    return chunks;
  }
  // Two loaders take turns.
  static Result<void> load(State& state, const std::vector<Bytes>& chunks) {
    std::array loaders{ChunkLoader(state), ChunkLoader(state)};
    for (std::size_t at = 0; at < chunks.size(); ++at) {
      USHER_TRY(loaders[at % 2].prepare(chunks[at]));
      USHER_TRY(loaders[at % 2].add());
    }
    USHER_TRY(loaders[0].finish());
    return loaders[1].finish();
  }
};

TEST_F(ChunkLoaders, AStateThatWasLoadedGoesOnSelling) {
  const Uuid paid = buy("li", {seats({0})}, "pay-1");
  const Uuid unpaid = lock("li", {seats({1})});
  StatePtr loaded = make_state(9);
  ASSERT_TRUE(load(*loaded, save()));
  engine = std::make_unique<Engine>(std::move(loaded));
  lock("wu", {seats({2})});
  wait(2h);
  lock("li", {seats({1})});
  EXPECT_EQ(state_of(paid), OrderState::sold);
  EXPECT_NE(send(msg::Renew{unpaid, "li"}).status, Status::ok);
}

TEST_F(ChunkLoaders, AnOrderThatComesTwiceIsRefusedWhicheverLoadersMeetIt) {
  lock("li", {floor(1)});
  const std::vector<Bytes> chunks = save();
  ASSERT_TRUE(holds_orders(chunks.back()));
  for (const int copies : {1, 2}) {
    std::vector<Bytes> repeated = chunks;
    repeated.insert(repeated.end(), copies, chunks.back());
    EXPECT_THAT(load(*make_state(9), repeated).error().message, HasSubstr("one id"));
  }
}

}  // namespace
}  // namespace usher::engine
