#include "bench/sale.hpp"

#include <set>

#include <gtest/gtest.h>

namespace usher::bench {
namespace {

TEST(Sale, APatchedFrameIsTheFrameThatTheEncoderMakes) {
  using enum Action;
  const std::array actions{lock, lock, join_queue, renew, release, checkout, sell, get_order};
  msg::Encoder encoder;
  for (const bool has_new_buyers : {false, true}) {
    // Showing names grow from one digit to three, which moves the fields.
    Sale sale(7, 1, 10, 120);
    if (has_new_buyers) sale.use_new_buyers();
    for (std::uint32_t step = 0; step < 2 * sale.pairs(); ++step) {
      const Task task{actions[step % actions.size()], step * 3, step % sale.pairs()};
      ASSERT_EQ(text_of(sale.frame(task, step + 1)),
                text_of(encoder.encode(sale.request(task, step + 1))));
    }
  }
}

TEST(Sale, EachLockAtAConcertHasABuyerAndADeviceOfItsOwn) {
  Sale sale(UINT64_MAX, 1, 10, 1);
  sale.use_new_buyers();
  std::set<std::string> names;
  for (OrderNumber order = 0; order < 5000; ++order) {
    const auto& lock = std::get<msg::Lock>(sale.request({Action::lock, order}, 1).body);
    names.insert({lock.buyer, lock.device});
  }
  EXPECT_EQ(names.size(), 10'000);
  EXPECT_EQ(sale.payment(42), "load-ffffffff#00000000000042");
}

}  // namespace
}  // namespace usher::bench
