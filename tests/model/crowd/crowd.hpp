#pragma once

#include <deque>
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
  explicit Crowd(Random& random) : random_(random), season_(some_season()) {}

  msg::Operation next(const World& world, Instant now);
  // Whether its next request follows from the last, and should be sent right behind it.
  bool has_plans() const { return !planned_.empty(); }
  // If not, its next request is to put something on sale.
  static bool finds_a_sale(const World& world, Instant now);
  // It has ticket codes only from replies that reached it, since a crash may undo any other.
  void hear(const msg::Reply& reply);

  // A pause between requests: mostly short, and now and then long enough for any timer.
  Duration some_pause();

 private:
  // What the crowd is mostly about for a while. An even mix would get nowhere with any of them.
  enum class Season : std::uint8_t { plain, launch, rooms, money };
  static constexpr std::size_t kSlotsInRun = 3;

  struct Code {
    Uuid order;
    std::string text;
  };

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

  Season some_season() { return static_cast<Season>(up_to(3)); }
  msg::Operation fresh_request();
  msg::Operation next_planned();
  msg::Operation resend();
  // `make`, if some order is as `needed` says; otherwise mostly `prepare`, to get one.
  template <auto make, auto needed, auto prepare>
  msg::Operation given();

  // crowd_catalogue.cpp
  msg::Operation import_plan();
  msg::Operation add_showing();
  msg::Operation ask_about_catalogue();
  std::string some_showing();
  // Sets the key one time in `rarity`, and says whether it did.
  bool maybe_set(std::vector<msg::Setting>& settings, std::uint64_t rarity, const char* key,
                 std::initializer_list<const char*> values);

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
  std::string owner_of(const Order& order);
  std::uint32_t some_version(const Order& order);
  std::string buyer_for(const std::vector<msg::Item>& items);
  template <class Op>
  Op new_order(const Uuid& id);

  // crowd_launches.cpp
  msg::Operation join_queue();
  msg::Operation ask_about_queues();
  msg::Operation change_bans();
  std::vector<msg::Setting> launch_settings(std::uint64_t rarity);
  std::string some_device();
  std::string some_queuer();
  std::string some_showing_with_a_queue();

  // crowd_rooms.cpp
  msg::Operation add_slots();
  msg::Operation check_in();
  msg::Operation step_out();
  msg::Operation leave();
  msg::Operation ask_about_rooms();
  std::vector<msg::Setting> room_settings(std::uint64_t rarity);
  std::vector<msg::Item> some_run_of_slots();

  // crowd_money.cpp
  msg::Operation deal();
  msg::Operation add_night();
  msg::Operation start_deal(const Showings& nights);
  msg::Swap some_swap_of(const Order& order, const Showing& night);
  void plan_swaps(const Order& order);
  msg::Operation refund_in_deal(const Order& order);
  Place some_free_place(const Showing& night);
  Place some_place_like(const Place& place);
  std::int64_t some_price();

  // crowd_touts.cpp
  msg::Operation press_limit();
  std::uint32_t free_seat_in(const Showing& showing);

  // crowd_tickets.cpp
  msg::Operation get_tickets();
  msg::Operation reissue();
  msg::Operation scan();
  Code some_code();

  Random& random_;
  Season season_;
  const World* world_ = nullptr;
  Time now_ = 0;
  std::vector<msg::Operation> recent_;
  std::deque<msg::Operation> planned_;
  std::vector<Code> codes_;
};

}  // namespace usher::model
