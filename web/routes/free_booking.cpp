#include "web/routes/free_booking.hpp"

#include <algorithm>

#include "api/slots/room_slots.hpp"

namespace usher::web {
namespace {

Reply refuse_priced() { return forbidden("these seats have a price: lock them, and pay"); }

Result<void, Reply> check_showings_are_free(Call& call) {
  const api::Input input = call.input();
  std::vector<std::string> names = input.texts("showings");
  if (input.has("room")) {
    const auto slots = api::select_consecutive_slots(call.engine, input);
    USHER_TRY(slots);
    names.insert(names.end(), slots->begin(), slots->end());
  }
  for (const api::Input& item : input.items("items")) {
    if (item.has("showing")) names.push_back(item.text("showing"));
  }
  for (const std::string& name : names) {
    const auto showing = call.engine.call(msg::GetShowing{name});
    USHER_TRY(showing);
    const auto has_price = [](const msg::Price& price) { return price.amount != 0; };
    if (showing->priced_seats > 0 || std::ranges::any_of(showing->prices, has_price))
      return refuse_priced();
  }
  return {};
}

}  // namespace

Reply book_if_free(const api::Operation& book, Call& call) {
  USHER_TRY(check_showings_are_free(call));
  const api::Response order = api::invoke(book, call.engine, call.arguments);
  USHER_TRY(order);
  const std::string_view total = order->at("total").as_string();
  if (total.find_first_not_of("0.") == std::string_view::npos) return order;
  // A price was set between the check and the booking.
  USHER_TRY(call.engine.call(msg::Cancel{api::Input(*order).id("order"), call.caller.buyer}));
  return refuse_priced();
}

}  // namespace usher::web
