// What a launch fills the state with: keyed hashes, token buckets and payments.

#include <array>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "engine/fairness/token_buckets.hpp"
#include "engine/payments/payments_by_time.hpp"
#include "engine/secret.hpp"

namespace usher::engine {
namespace {

TEST(KeyedHashes, AreSipHashOfTheKindAndTheText) {
  Secret secret;
  std::iota(secret.for_marks.uuid.bytes.begin(), secret.for_marks.uuid.bytes.end(), 0);
  const auto of_first_bytes = [&](std::size_t count) {
    std::string text(count - 1, 0);
    std::iota(text.begin(), text.end(), 1);
    return static_cast<std::uint64_t>(keyed_hash(secret, KeyedHashKind::device, text));
  };
  // These come from OpenSSL, which 0.1.0 used.
  EXPECT_EQ(of_first_bytes(2), 0x0d6c8009d9a94f5aU);
  EXPECT_EQ(of_first_bytes(7), 0xab0200f58b01d137U);
  EXPECT_EQ(of_first_bytes(8), 0x93f5f5799a932462U);
  EXPECT_EQ(of_first_bytes(9), 0x9e0082df0ba9e4b0U);
  EXPECT_EQ(of_first_bytes(15), 0xa129ca6149be45e5U);
  EXPECT_EQ(of_first_bytes(16), 0x3f2acc7f57c29bdbU);
  EXPECT_EQ(of_first_bytes(17), 0x699ae9f52cbe4794U);
  EXPECT_EQ(of_first_bytes(65), 0x36b6bedb91a25924U);
}

TEST(TokenBuckets, ABuyerWhoIsOutOfTokensStaysSoWhileACrowdComesAndGoes) {
  using std::chrono::milliseconds;
  SeededRandom random(1);
  TokenBuckets buckets(1s);
  const std::uint64_t tout = random.next();
  for (milliseconds now(0); now < milliseconds(3000); ++now) {
    for (int fan = 0; fan < 20; ++fan) ASSERT_EQ(buckets.take(random.next(), 2, now).count(), 0);
    buckets.free_if_full(now);
    const bool has_token = now.count() < 2 || now.count() % 500 == 0;
    ASSERT_EQ(buckets.take(tout, 2, now).count() == 0, has_token) << now.count();
  }
}

TEST(PaymentsByTime, ListsInOrderHoweverPaymentsComeAndGo) {
  SeededRandom random(1);
  PaymentsByTime::Table payments(7);
  PaymentsByTime by_time;
  std::set<Arrival> expected;
  std::vector<PaymentHandle> handles;
  for (std::int64_t step = 0; step < 12'000; ++step) {
    // As they arrive live, in one millisecond, and as a snapshot has them.
    const std::array times{1000 + step / 8, std::int64_t{1200},
                           static_cast<std::int64_t>(random.below(2000))};
    StoredPayment payment{.received_at = instant_from_ms(times.at(step / 4000))};
    payment.reference = CompactName<28>(fmt::format("pay-{}", random.next()));
    handles.push_back(payments.insert(std::move(payment)));
    by_time.add(payments, handles.back());
    expected.insert(arrival_of(payments[handles.back()]));
    if (random.below(4) != 0) continue;
    std::swap(handles[random.below(handles.size())], handles.back());
    expected.erase(arrival_of(payments[handles.back()]));
    by_time.erase(payments, handles.back());
    payments.erase(handles.back());
    handles.pop_back();
  }
  EXPECT_EQ(by_time.size(), expected.size());
  for (const Arrival& first : {Arrival(), Arrival(instant_from_ms(1200), "pay-5")}) {
    std::vector<Arrival> listed;
    by_time.walk(payments, first, [&](const StoredPayment& payment) {
      listed.push_back(arrival_of(payment));
      return true;
    });
    EXPECT_TRUE(listed == std::vector(expected.lower_bound(first), expected.end()));
  }
}

}  // namespace
}  // namespace usher::engine
