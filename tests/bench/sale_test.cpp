#include "bench/sale.hpp"

#include <gtest/gtest.h>

namespace usher::bench {
namespace {

TEST(Sale, APatchedFrameIsTheFrameThatTheEncoderMakes) {
  // Showing names grow from one digit to three, which moves the fields.
  Sale sale(7, 1, 10, 120);
  msg::Encoder encoder;
  for (Pair pair = 0; pair < sale.pairs(); ++pair) {
    const Task task{pair % 50 < 3 ? Action::join_queue : Action::lock, pair * 3, pair};
    ASSERT_EQ(text_of(sale.frame(task, pair + 1)),
              text_of(encoder.encode(sale.request(task, pair + 1))));
  }
}

}  // namespace
}  // namespace usher::bench
