#include <memory>

#include "web/routes/groups.hpp"
#include "web/routes/layouts.hpp"
#include "web/schema.hpp"
#include "web/seat_json.hpp"

namespace usher::web {
namespace {

Reply show_layout(Layouts& layouts, Call& call) {
  const auto plan = call.engine.plan(call.input().count("plan_id"));
  USHER_TRY(plan);
  return layouts.reply_for(*plan);
}

Reply show_seat_states(Call& call) {
  const auto map = call.engine.call(msg::GetSeatMap{call.input().text("showing")});
  USHER_TRY(map);
  return whole_map_json(*map);
}

Reply open_stream(Call& call) {
  Reply reply;
  reply.watch = call.input().text("showing");
  // EventSource gives up after a refusal, which is right for a showing that does not exist.
  USHER_TRY(call.engine.call(msg::GetShowing{reply.watch}));
  reply.content_type = "text/event-stream";
  // Otherwise nginx holds events back until its buffer is full.
  return std::move(reply).with("X-Accel-Buffering", "no");
}

}  // namespace

std::vector<Route> map_routes() {
  constexpr api::Field kShowing{"showing", api::Type::text, "The showing's name",
                                api::Use::subject};
  const json::object states{{"type", "string"}, {"contentEncoding", "base64"}};
  return {{.route = "GET /v1/layouts/{plan_id}",
           .name = "layout",
           .summary = "Give a plan in columns, for drawing",
           .audience = Audience::anyone,
           .fields = {{"plan_id", api::Type::count, "As a showing gives it", api::Use::subject}},
           .reply_schema = layout_schema(),
           .handler = [layouts = std::make_shared<Layouts>()](
                          Call& call) { return show_layout(*layouts, call); }},
          {.route = "GET /v1/showings/{showing}/map/packed",
           .name = "packed_map",
           .summary = "Give every seat's state in two bits: free, locked, sold or blocked",
           .audience = Audience::anyone,
           .fields = {kShowing},
           .reply_schema = extended(message_schema("SeatMap"), {{"states", states}}),
           .handler = show_seat_states},
          {.route = "GET /v1/showings/{showing}/stream",
           .name = "stream",
           .summary = "Follow the seats: a `map` event, and then `change` events",
           .audience = Audience::anyone,
           .fields = {kShowing},
           .reply_schema = type_schema("string"),
           .reply_type = "text/event-stream",
           .handler = open_stream}};
}

}  // namespace usher::web
