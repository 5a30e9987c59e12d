#include "api/closing_waits.hpp"

#include <thread>

namespace usher::api {
namespace {

Result<msg::Showing, Problem> await_showing(client::Client& client, const std::string& name,
                                            bool (*is_done)(const msg::Showing&)) {
  constexpr Duration kPause{20};
  for (Duration waited{0}; waited < kLongestClosing; waited += kPause) {
    auto showing = client.call(msg::GetShowing{name});
    USHER_TRY(showing);
    if (is_done(*showing)) return *std::move(showing);
    std::this_thread::sleep_for(kPause);
  }
  return Problem(client::Failure::not_done("the server is still at work"));
}

}  // namespace

Result<msg::Showing, Problem> await_wound_up(client::Client& client, const std::string& name) {
  return await_showing(client, name, [](const msg::Showing& now) {
    return now.wound_up_at != 0 || now.cancelled_at == 0;
  });
}

Result<msg::Showing, Problem> await_archived(client::Client& client, const std::string& name) {
  return await_showing(client, name, [](const msg::Showing& now) {
    return now.state == msg::ShowingState::archived;
  });
}

}  // namespace usher::api
