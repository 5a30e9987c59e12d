// The feed of events, and how events are written as JSON.

#include "api/message_json.hpp"

namespace usher::api {
namespace {

Response read_events(client::Client& client, const Input& input) {
  if (input.has("limit") && input.count("limit") == 0) return Error{"limit: give at least 1"};
  if (input.has("after") && input.boolean("from_now"))
    return Error{"give after or from_now, not both"};
  return answer(client,
                msg::ReadEvents{.after = input.text("after"),
                                .from_now = input.boolean("from_now"),
                                .limit = input.count("limit"),
                                .wait_ms = client.longest_wait(input.duration("wait")).count()});
}

}  // namespace

json::object JsonWriter::object(const msg::Event& event) {
  json::object out;
  msg::Event::fields(event, [&]<class Part>(std::string_view name, int, const Part& part) {
    if constexpr (msg::OptionalField<Part>) {
      if (!part) return;
    } else if constexpr (std::is_same_v<Part, std::string>) {
      if (part.empty()) return;
    }
    this->add(out, name, part);
  });
  return out;
}

json::object JsonWriter::object(const msg::EventItem& item) {
  json::object out;
  add(out, "showing", item.showing);
  plan_id_ = item.plan_id;
  if (item.area) {
    const msg::Plan* layout = layout_of(item.plan_id);
    const bool known = layout != nullptr && *item.area < layout->areas.size();
    out["area"] = known ? layout->areas[*item.area].name : "#" + std::to_string(*item.area);
    out["quantity"] = item.quantity;
  } else {
    add(out, "seats", item.seats);
  }
  add(out, "prices", item.prices);
  return out;
}

void JsonWriter::name_prices(json::object& out, const msg::EventShowing& showing) {
  if (showing.plan_id == 0) return;
  const msg::Plan* layout = layout_of(showing.plan_id);
  if (layout == nullptr) return;
  std::vector<msg::Price> prices;
  for (std::size_t at = 0; at < std::min(showing.prices.size(), layout->categories.size()); ++at) {
    prices.push_back({layout->categories[at], showing.prices[at]});
  }
  add(out, "prices", prices);
}

std::vector<Operation> event_operations() {
  return {
      {"events",
       "Print the feed of durable changes",
       "GET /v1/events",
       msg::ReadEvents::kRole,
       {{"after", Type::text,
         "The cursor of the last event handled (default: the start of the kept history)"},
        {"from_now", Type::boolean, "Leave out all that has happened so far"},
        {"limit", Type::count, "The most events to give"},
        {"wait", Type::duration, "If nothing is new, how long to wait for a change"}},
       read_events},
  };
}

}  // namespace usher::api
