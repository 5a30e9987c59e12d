#include "cli/demo/demo_crowd.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/random.hpp"
#include "bench/crowd.hpp"
#include "bench/driver.hpp"
#include "cli/demo/demo_stadium.hpp"

namespace usher::cli {

DemoCrowd::DemoCrowd(client::Options shop, DemoCalendar calendar)
    : shop_(std::move(shop)), calendar_(std::move(calendar)) {}

Result<void, api::Problem> DemoCrowd::open_stadium(client::Client& admin) {
  USHER_TRY(admin.call(stadium_plan()));
  return open_next_night(admin);
}

Result<void, api::Problem> DemoCrowd::open_next_night(client::Client& admin) {
  const Result<Instant> first = calendar_.at(21, "20:00");
  USHER_TRY(first);
  const auto added = admin.call(stadium_night(nights_ + 1, *first, calendar_.zone));
  USHER_TRY(added);
  ++nights_;
  const std::scoped_lock lock(mutex_);
  showing_ = added->name;
  return {};
}

Result<void, api::Problem> DemoCrowd::start(client::Client& admin) {
  const std::scoped_lock control(control_);
  std::unique_lock lock(mutex_);
  if (running_) return {};
  // A few seats that have come free since would not be worth watching.
  const bool was_sold_out = counts_.sold_out;
  const msg::GetShowing look{showing_};
  lock.unlock();
  if (thread_.joinable()) thread_.join();

  const auto night = admin.call(look);
  USHER_TRY(night);
  using enum msg::ShowingState;
  if (was_sold_out ||
      (night->state != selling && night->state != paused && night->state != upcoming)) {
    USHER_TRY(open_next_night(admin));
  }
  lock.lock();
  counts_ = {};
  stopping_ = false;
  thread_ = std::thread(&DemoCrowd::run, this, showing_);
  running_ = true;
  return {};
}

void DemoCrowd::stop() {
  const std::scoped_lock control(control_);
  stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

void DemoCrowd::run(const std::string& showing) {
  SystemRandom random;
  // People come only as others are let in, so a visitor is never more than seconds from the front.
  bench::Crowd crowd({.showing = showing,
                      .run = random.next(),
                      .seed = random.next(),
                      .honest = 200'000,
                      .longest_line = 3000,
                      .wishes = stadium_wishes()});
  const bench::Pace pace{.requests = UINT64_MAX, .connections = 2, .in_flight = 64};
  const auto ended = bench::drive(shop_, crowd, crowd, pace, [&](const bench::Tally&) {
    if (stopping_) crowd.disperse();
    const std::scoped_lock lock(mutex_);
    counts_ = crowd.counts();
  });
  if (!ended) fmt::print(stderr, "the crowd gave up: {}\n", ended.error().message);
  const std::scoped_lock lock(mutex_);
  counts_.waiting = 0;
  running_ = false;
}

boost::json::object DemoCrowd::state() const {
  const std::scoped_lock lock(mutex_);
  return {{"status", "ok"},
          {"running", running_},
          {"showing", showing_},
          {"sold_out", counts_.sold_out},
          {"joined", counts_.joined},
          {"waiting", counts_.waiting},
          {"orders", counts_.orders},
          {"paid", counts_.paid},
          {"abandoned", counts_.abandoned},
          {"tickets", counts_.tickets()}};
}

std::vector<web::HttpRoute> DemoCrowd::routes() {
  const auto start_it = [this](web::Call& call) -> web::HttpReply {
    USHER_TRY(start(call.engine));
    return state();
  };
  const auto stop_it = [this](web::Call&) -> web::HttpReply {
    stop();
    return state();
  };
  return {{api::endpoints::kGetDemoCrowd, [this](web::Call&) -> web::HttpReply { return state(); }},
          {api::endpoints::kStartDemoCrowd, start_it},
          {api::endpoints::kStopDemoCrowd, stop_it}};
}

}  // namespace usher::cli
