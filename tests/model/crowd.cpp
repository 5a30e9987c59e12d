#include "tests/model/crowd.hpp"

namespace usher::model {

msg::Operation Crowd::next(const World& world, Instant now) {
  constexpr std::size_t kRemembered = 40;
  world_ = &world;
  now_ = to_ms(now);
  if (!recent_.empty() && one_in(8)) return any_of(recent_);
  msg::Operation request = fresh_request();
  if (recent_.size() < kRemembered) {
    recent_.push_back(request);
  } else {
    recent_[random_.below(kRemembered)] = request;
  }
  return request;
}

msg::Operation Crowd::fresh_request() {
  if (world_->plans.empty()) return import_plan();
  if (std::ranges::none_of(world_->showings, [&](const Showing& each) {
        return now_ < each.details.closes_at && !each.is_cancelled();
      })) {
    return add_showing();
  }
  using Maker = msg::Operation (Crowd::*)();
  static constexpr std::pair<int, Maker> kMix[] = {
      {1, &Crowd::import_plan},
      {2, &Crowd::add_showing},
      {5, &Crowd::ask_about_catalogue},
      {5, &Crowd::update_showing},
      {4, &Crowd::block},
      {2, &Crowd::unblock},
      {3, &Crowd::ask_about_changes},
      {30, &Crowd::lock},
      {7, &Crowd::book},
      {6, &Crowd::change_order<msg::Renew>},
      {6, &Crowd::change_order<msg::Checkout>},
      {7, &Crowd::change_order<msg::Release>},
      {3, &Crowd::change_order<msg::Cancel>},
      {8, &Crowd::swap},
      {12, &Crowd::sell},
      {10, &Crowd::refund},
      {5, &Crowd::settle},
      {6, &Crowd::ask_about_orders},
      {2, &Crowd::close_showing},
      {1, &Crowd::list_money},
  };
  Maker chosen = nullptr;
  int total = 0;
  for (const auto& [weight, maker] : kMix) {
    total += weight;
    if (static_cast<int>(random_.below(total)) < weight) chosen = maker;
  }
  return (this->*chosen)();
}

Duration Crowd::some_pause() {
  using namespace std::chrono_literals;
  const Duration longest = one_in(1500)  ? 1000h
                           : one_in(150) ? 90min
                           : one_in(15)  ? 60s
                           : one_in(2)   ? 500ms
                                         : 2ms;
  return Duration(random_.below(longest.count()));
}

}  // namespace usher::model
