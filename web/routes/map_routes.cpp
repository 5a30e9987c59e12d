// What a seat map is drawn from: layouts, seat states and their stream.

#include "api/plans/layout_json.hpp"
#include "web/live/seat_feed.hpp"
#include "web/message.hpp"
#include "web/routes/routes.hpp"

namespace usher::web {
namespace {

HttpReply show_layout(Call& call) {
  USHER_TRY_LET(plan, call.engine.plan(call.input().count("plan_id")));
  return api::layout_json(plan->layout());
}

HttpReply show_seat_states(Call& call) {
  USHER_TRY_LET(map, call.engine.call(msg::GetSeatMap{call.input().text("showing")}));
  return packed_map_json(call.engine, map);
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
  // Every visitor's page needs a layout, so its size is not held against them.
  return {{api::endpoints::kGetLayout, show_layout, RunsOn::worker, /*counts_size=*/false},
          {api::endpoints::kPackedMap, show_seat_states},
          {api::endpoints::kStream, open_stream, RunsOn::fiber}};
}

}  // namespace usher::web
