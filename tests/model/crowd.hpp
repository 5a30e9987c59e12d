#pragma once

#include <string>
#include <vector>

#include "base/random.hpp"
#include "base/time.hpp"
#include "tests/model/world.hpp"

namespace usher::model {

// Makes up requests. Few buyers and small halls make them collide. Most are sensible for the world
// as it stands; some are stale, repeated or ill-formed.
class Crowd {
 public:
  explicit Crowd(Random& random) : random_(random) {}

  msg::Operation next(const World& world, Instant now);

  // A pause between requests: mostly short, and now and then long enough for any timer.
  Duration some_pause();

 private:
  bool one_in(std::uint64_t times) { return random_.below(times) == 0; }
  std::uint32_t up_to(std::uint32_t most) {
    return static_cast<std::uint32_t>(random_.below(most + 1));
  }
  template <class Range>
  auto any_of(const Range& choices) {
    return *(std::begin(choices) + random_.below(std::size(choices)));
  }
  std::string any_of(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.below(choices.size())];
  }

  msg::Operation fresh_request();

  // crowd_catalogue.cpp
  msg::Operation import_plan();
  msg::Operation add_showing();
  msg::Operation ask_about_catalogue();
  std::string some_showing();

  // crowd_changes.cpp
  msg::Operation update_showing();
  msg::Operation block();
  msg::Operation unblock();
  msg::Operation ask_about_changes();
  std::string some_allocation();
  std::string aim_at_allocation(std::vector<msg::Item>& items);
  std::vector<std::uint32_t> some_seats(const std::string& showing);
  std::vector<msg::ShowingSeats> some_showings_seats(bool with_seats);
  std::vector<msg::Stage> some_stages();
  std::vector<msg::Setting> some_details();
  // crowd_closing.cpp
  msg::Operation close_showing();
  msg::Operation list_money();

  // crowd_orders.cpp
  msg::Operation lock();
  msg::Operation book();
  template <class Op>
  msg::Operation change_order();
  msg::Operation swap();
  msg::Operation sell();
  msg::Operation refund();
  msg::Operation settle();
  msg::Operation ask_about_orders();
  std::string some_buyer();
  std::string some_payment();
  Order some_order(bool (Order::*preferred)() const);
  std::vector<msg::Item> some_items();
  void ask_for_best(std::vector<msg::Item>& items);
  std::vector<msg::Adjustment> some_adjustments();

  Random& random_;
  const World* world_ = nullptr;
  Time now_ = 0;
  std::vector<msg::Operation> recent_;
};

}  // namespace usher::model
