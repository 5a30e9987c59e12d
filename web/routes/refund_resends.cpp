#include "web/routes/refund_resends.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "api/commands/basket.hpp"
#include "web/crypto.hpp"

namespace usher::web {
namespace {

Error refuse_repeatable_refund(std::string_view why) {
  return {fmt::format(
      "{}, so a resend would refund again: give a random UUID as `refund`, an Idempotency-Key, or "
      "the order's `version`",
      why)};
}

bool has_ended(msg::OrderState state) {
  using enum msg::OrderState;
  return state == refunded || state == completed || state == no_show;
}

}  // namespace

Result<void, HttpReply> make_refund_safe_to_resend(Call& call) {
  const api::Input input = call.input();
  if (input.has("refund") || input.count("version") != 0) return {};

  // A seat or a ticket can go only once, and a request that names one is then refused whole.
  std::vector<api::Input> parts = input.items("items");
  parts.push_back(input);
  const auto any_has = [&](std::string_view name) {
    return std::ranges::any_of(parts, [&](const api::Input& part) { return part.has(name); });
  };
  if (any_has("seats") || input.has("tickets")) return {};
  if (any_has("area")) return refuse_repeatable_refund("places in an area are only counted");
  if (api::names_items(input) || !input.has("amount")) return {};

  const auto order = call.engine.call(msg::GetOrder{input.id("order")});
  USHER_TRY(order);
  if (has_ended(order->state)) {
    return refuse_repeatable_refund(fmt::format(
        "the order is {} and this would pay back money alone", msg::name_of(order->state)));
  }
  // A copy that is under way at the same time has also found the order sold. With an id of its own
  // it would come second, and pay back money alone.
  call.arguments["refund"] =
      to_string(derived_id("usher refunds", fmt::format("{} {} {}", to_string(order->order),
                                                        order->created_at, order->version)));
  return {};
}

}  // namespace usher::web
