// The engine's picker against the brute-force one, in halls far larger and odder than the crowd's.

#include "tests/model/brute_picker.hpp"

#include <cstdlib>
#include <map>

#include <gtest/gtest.h>

#include "engine/engine.hpp"
#include "schemas/cpp/enums.hpp"
#include "tests/model/model.hpp"
#include "tests/model/rules/rules.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::model {
namespace {

// Two showings of a random plan, in which seats come and go.
class RandomHall {
 public:
  explicit RandomHall(std::uint64_t seed) : random_(seed), engine_(engine::make_state(seed)) {
    draw_plan();
    engine_.advance(context_, records_);
    EXPECT_EQ(send(plan_).status, Status::ok);
    for (std::size_t showing = 0; showing < 2; ++showing) {
      msg::AddShowing added{.name = name_of(showing),
                            .plan = plan_.name,
                            .starts_at = to_ms(context_.now) + 3'600'000,
                            .settings = {{"seats_per_order", "200"}}};
      for (const std::string& category : categories_of(plan_)) {
        added.prices.push_back({category, price_of(category)});
      }
      EXPECT_EQ(send(added).status, Status::ok);
      free_.emplace_back(plan_.seats.size(), true);
      for (auto left = below(plan_.seats.size() * 3 / 2); left > 0; --left) lock_a_seat(showing);
    }
  }

  void stir() {
    for (auto left = one_in(15) ? below(400) : below(3); left > 0; --left) {
      one_in(2) ? lock_a_seat(below(2)) : release_an_order();
    }
  }

  // Asks for best seats, compares, and names the outcome.
  std::string ask() {
    msg::BestSeats asked{.count = 1 + below(one_in(10) ? 64 : 7)};
    asked.allow_split = asked.count <= 12 && one_in(2);
    if (one_in(6)) asked.accessible = 1 + below(std::min(asked.count, 3U));
    if (one_in(5)) asked.category = some_seat().category;
    if (one_in(5)) asked.section = some_seat().section;
    if (one_in(8)) asked.min_price = 200;
    if (one_in(8)) asked.max_price = 200 + 100 * below(2);
    Hall hall{plan_, {free_[0]}};
    if (one_in(4)) {
      asked.also_in = {name_of(1)};
      hall.free.push_back(free_[1]);
    }
    for (const msg::Seat& seat : plan_.seats) {
      const std::int64_t price = price_of(seat.category);
      hall.suits.push_back((asked.category.empty() || asked.category == seat.category) &&
                           (asked.section.empty() || asked.section == seat.section) &&
                           price >= asked.min_price && price <= asked.max_price.value_or(price));
    }
    std::vector<msg::Item> items{{.showing = name_of(0), .best = asked}};
    std::vector<std::uint32_t> expected = one_in(4) ? some_free_seats(0) : Seats();
    if (!expected.empty()) items.push_back({name_of(0), expected});
    for (const std::uint32_t seat : expected) hall.free[0][seat] = false;

    const Seats best = best_seats(hall, asked);
    const msg::Reply& reply = lock(items);
    SCOPED_TRACE(print(msg::Operation(msg::Lock{.items = items})));
    if (best.empty()) {
      const std::uint32_t left = seats_to_be_had(hall, asked);
      const bool too_few = left < asked.count;
      EXPECT_EQ(msg::name_of(reply.status), too_few ? "sold_out" : "no_seats_together");
      const auto* refusal = std::get_if<msg::Refusal>(&reply.body);
      EXPECT_TRUE(refusal != nullptr && refusal->available == (too_few ? left : 0));
      return std::string(msg::name_of(reply.status));
    }
    const auto* order = std::get_if<msg::Order>(&reply.body);
    if (order == nullptr) {
      ADD_FAILURE() << print(reply.body);
      return "refused";
    }
    expected.insert(expected.end(), best.begin(), best.end());
    EXPECT_EQ(order->items.front().seats, expected);
    EXPECT_EQ(order->items.back().seats, asked.also_in.empty() ? expected : best);
    EXPECT_EQ(order->split, !are_side_by_side(plan_, best));
    return order->split ? "split" : "together";
  }

 private:
  using Seats = std::vector<std::uint32_t>;

  static std::string name_of(std::size_t showing) { return std::to_string(showing); }
  static std::int64_t price_of(const std::string& category) { return std::stoll(category); }
  std::uint32_t below(std::uint64_t end) { return static_cast<std::uint32_t>(random_.below(end)); }
  bool one_in(std::uint64_t times) { return below(times) == 0; }
  const msg::Seat& some_seat() { return plan_.seats[below(plan_.seats.size())]; }

  void draw_plan() {
    const std::uint32_t width = 2 + below(one_in(3) ? 150 : 20);
    const std::uint32_t count = width + below(250);
    const std::uint32_t oddness = 3 + below(one_in(2) ? 20 : 200);  // the lower, the odder
    plan_.focus = msg::Point{static_cast<float>(below(std::uint64_t{2} * width)) / 2,
                             static_cast<float>(below(4))};
    msg::Seat seat{.section = "a", .category = "100"};
    for (std::uint32_t at = 0; at < count; ++at) {
      if (one_in(oddness)) seat.section = std::string(1, static_cast<char>('a' + below(3)));
      if (one_in(oddness)) seat.category = std::to_string(100 * (1 + below(3)));
      const std::uint32_t row = at / width;
      seat.id = std::to_string(at);
      seat.x = static_cast<float>(at % width);
      seat.y = static_cast<float>(row);
      seat.joins_next = (at + 1) % width != 0 && at + 1 < count && !one_in(oddness);
      plan_.seats.push_back(seat);
    }
    const std::uint32_t couples = one_in(4) ? 2 : oddness;
    for (std::uint32_t at = 0; at < count; ++at) {
      if (one_in(oddness)) {
        plan_.seats[at].kind = msg::SeatKind::accessible;
      } else if (plan_.seats[at].joins_next && one_in(couples)) {
        plan_.seats[at].kind = plan_.seats[at + 1].kind = msg::SeatKind::couple;
        ++at;
      }
    }
  }

  const msg::Reply& send(msg::Operation operation) {
    records_.clear();
    return engine_.handle({.id = 1, .body = std::move(operation)}, context_, records_);
  }

  void mark(const msg::Order& order, bool free) {
    for (const msg::OrderItem& item : order.items) {
      for (const std::uint32_t seat : item.seats) free_[std::stoul(item.showing)][seat] = free;
    }
  }

  const msg::Reply& lock(const std::vector<msg::Item>& items) {
    const msg::Reply& reply =
        send(msg::Lock{.order = random_.uuid(), .buyer = "li", .items = items});
    if (const auto* order = std::get_if<msg::Order>(&reply.body)) {
      mark(*order, false);
      orders_.push_back(order->order);
    }
    return reply;
  }

  // One seat, or a couple, or none.
  Seats some_free_seats(std::size_t showing) {
    const std::uint32_t seat = below(plan_.seats.size());
    if (!free_[showing][seat]) return {};
    const auto partner = partner_of(plan_, seat);
    return partner ? Seats{seat, *partner} : Seats{seat};
  }

  void lock_a_seat(std::size_t showing) {
    if (const Seats seats = some_free_seats(showing); !seats.empty()) {
      EXPECT_EQ(lock({{name_of(showing), seats}}).status, Status::ok);
    }
  }

  void release_an_order() {
    if (orders_.empty()) return;
    std::swap(orders_[below(orders_.size())], orders_.back());
    mark(std::get<msg::Order>(send(msg::Release{orders_.back(), "li"}).body), true);
    orders_.pop_back();
  }

  SeededRandom random_;
  engine::Engine engine_;
  engine::Context context_{.now = testing::kTestEpoch, .random = random_};
  Bytes records_;
  msg::ImportPlan plan_{.name = "hall"};
  std::vector<std::vector<bool>> free_;
  std::vector<Uuid> orders_;
};

// USHER_HALLS asks for a longer run.
TEST(BrutePicker, TheEnginePicksTheSameSeatsInRandomHalls) {
  const char* halls = std::getenv("USHER_HALLS");  // NOLINT(concurrency-mt-unsafe): one thread
  std::map<std::string, int> outcomes;
  for (std::uint64_t seed = 1; seed <= (halls != nullptr ? std::stoull(halls) : 40); ++seed) {
    RandomHall hall(seed);
    for (int turn = 0; turn < 25; ++turn) {
      hall.stir();
      ++outcomes[hall.ask()];
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", turn " << turn;
    }
  }
  for (const char* outcome : {"together", "split", "sold_out", "no_seats_together"}) {
    EXPECT_GE(outcomes[outcome], 20) << outcome;
  }
}

}  // namespace
}  // namespace usher::model
