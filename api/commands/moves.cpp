// Moving buyers to other seats.

#include "api/commands/moves.hpp"

#include <algorithm>

#include "api/catalogue.hpp"
#include "api/commands/basket.hpp"

namespace usher::api {
namespace {

std::vector<std::string> showings_held(const msg::Order& order) {
  std::vector<std::string> names;
  for (const msg::OrderItem& item : order.items) {
    if (std::ranges::count(names, item.showing) == 0) names.push_back(item.showing);
  }
  return names;
}

// For the new places that name no showing themselves.
std::vector<std::string> showings_to_move_to(const Input& input,
                                             const std::vector<std::string>& held) {
  if (input.has("showing")) return {input.text("showing")};
  return needs_showing(input) ? held : std::vector<std::string>();
}

// The same for the old ones. None if that is not clear.
std::vector<std::string> showings_to_move_from(const Input& input,
                                               const std::vector<std::string>& held) {
  if (held.size() == 1 || !input.has("showing")) return held;
  if (std::ranges::count(held, input.view("showing")) == 0) return {};
  return {input.text("showing")};
}

// Once a move has been made, its old seats may be in a showing that the order has left. The engine
// knows a resend without them, and refuses anything else for a version that no order has.
Response answer_if_resend(client::Client& client, const Input& input, msg::Move request,
                          const Problem& otherwise) {
  request.version = UINT32_MAX;
  const auto order = client.call(std::move(request));
  if (order) return respond_to_change(client, input, *order);
  return client::is_unjudged(order.error()) ? Problem(order.error()) : otherwise;
}

}  // namespace

Result<void> check_move_is_safe_to_resend(const Input& input) {
  const auto any_has = [&](std::string_view list, std::string_view name) {
    return std::ranges::any_of(input.items(list),
                               [&](const Input& item) { return item.has(name); });
  };
  // A seat can be left only once, and a request that names one is then refused whole.
  if (input.has("change") || input.has("version") || input.has("give") ||
      any_has("give_items", "seats"))
    return {};
  if (!input.has("best") && !any_has("items", "best") && !any_has("give_items", "area")) return {};
  return Error{
      "a resend would move again: give a random UUID as `change`, an Idempotency-Key, or the "
      "order's `version`"};
}

Response run_move(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::Move>(client, input));
  if (input.has("version") && request.version == 0) return Error{"version: the first is 1"};
  USHER_TRY_LET(order, client.call(msg::GetOrder{request.order}));
  const std::vector<std::string> held = showings_held(order);
  if (held.empty() && !input.has("showing") && needs_showing(input))
    return client::Failure::refused(msg::Status::wrong_state, {"the order holds no tickets"});
  USHER_TRY_LET(basket, read_basket(client, input, showings_to_move_to(input, held)));
  request.items = std::move(basket.items);
  auto given = read_tickets_to_give(client, input, showings_to_move_from(input, held));
  if (!given) return answer_if_resend(client, input, std::move(request), given.error());
  request.give = *std::move(given);
  return answer(client, input, std::move(request));
}

}  // namespace usher::api
