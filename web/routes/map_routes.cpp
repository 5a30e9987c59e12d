#include <memory>

#include "web/live/seat_json.hpp"
#include "web/routes/groups.hpp"
#include "web/routes/layouts.hpp"

namespace usher::web {
namespace {

HttpReply show_layout(Layouts& layouts, Call& call) {
  const auto plan = call.engine.plan(call.input().count("plan_id"));
  USHER_TRY(plan);
  return layouts.reply_for(*plan);
}

HttpReply show_seat_states(Call& call) {
  const auto map = call.engine.call(msg::GetSeatMap{call.input().text("showing")});
  USHER_TRY(map);
  return whole_map_json(*map);
}

HttpReply open_stream(Call& call) {
  HttpReply reply;
  reply.watch = call.input().text("showing");
  // EventSource gives up after a refusal, which is right for a showing that does not exist.
  USHER_TRY(call.engine.call(msg::GetShowing{reply.watch}));
  reply.content_type = "text/event-stream";
  // Otherwise nginx holds events back until its buffer is full.
  return std::move(reply).with("X-Accel-Buffering", "no");
}

}  // namespace

std::vector<HttpRoute> map_routes() {
  const auto layouts = std::make_shared<Layouts>();
  return {{api::endpoints::kGetLayout, [=](Call& call) { return show_layout(*layouts, call); }},
          {api::endpoints::kPackedMap, show_seat_states},
          {api::endpoints::kStream, open_stream}};
}

}  // namespace usher::web
