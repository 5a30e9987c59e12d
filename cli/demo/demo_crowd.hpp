#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "bench/queue_figures.hpp"
#include "cli/demo/demo_venues.hpp"
#include "web/route.hpp"

namespace usher::cli {

// The demo's stadium, and the simulated crowd that an operator can set on it. The crowd runs on a
// thread of its own, as an ordinary client. Thread-safe.
class DemoCrowd {
 public:
  // `shop` has a token of the role sales.
  DemoCrowd(client::Options shop, DemoCalendar calendar);
  DemoCrowd(const DemoCrowd&) = delete;
  DemoCrowd& operator=(const DemoCrowd&) = delete;
  ~DemoCrowd() { stop(); }

  // Stores the plan and opens the first night. Call it once, before anything else.
  Result<void, api::Problem> open_stadium(client::Client& admin);

  // Those under /v1/demo/crowd. They must not outlive this object.
  std::vector<web::HttpRoute> routes();

 private:
  Result<void, api::Problem> open_next_night(client::Client& admin);
  Result<void, api::Problem> start(client::Client& admin);
  // Returns once the last payment is in.
  void stop();
  void run(const std::string& showing);
  boost::json::object state() const;

  const client::Options shop_;
  const DemoCalendar calendar_;

  // Held for the whole of a start or a stop. It guards the next two.
  std::mutex control_;
  std::uint32_t nights_ = 0;
  std::thread thread_;

  std::atomic<bool> stopping_ = false;
  // Guards the rest.
  mutable std::mutex mutex_;
  std::string showing_;
  bench::CrowdCounts counts_;
  bool running_ = false;
};

}  // namespace usher::cli
