// Reading orders: one with its history, its tickets, and a listing.

#include "api/catalogue.hpp"
#include "api/commands/showing_briefs.hpp"

namespace usher::api {
namespace {

void add_showings_of(const auto& things, ShowingNames& names) {
  for (const auto& thing : things) names.insert(thing.showing);
}

void add_showings_of(const msg::Order& order, ShowingNames& names) {
  for (const auto* items : {&order.items, &order.refunded_items, &order.given_back_items})
    add_showings_of(*items, names);
}

// A buyer is not told which member of staff or which till it was, nor another buyer's payment.
void hide_staff_facts(msg::HistoryEntry& entry) {
  entry.by.clear();
  entry.till.clear();
  if (entry.to_payer) entry.payment.clear();
}

Result<msg::ListOrders, Problem> read_order_filters(client::Client& client, const Input& input) {
  if (!input.has("seats")) return read_request<msg::ListOrders>(client, input);
  if (!input.has("showing")) return Error{"name the showing that these seats are in"};
  // An empty list, as from an unset shell variable, must not find every order.
  if (input.texts("seats").empty())
    return client::Failure::refused(msg::Status::no_seats, {"name the seats"});
  USHER_TRY_LET(showing, client.basis(input.text("showing")));
  USHER_TRY_LET(request,
                read_request<msg::ListOrders>(client, input, {.plan_id = showing.plan_id}));
  request.plan_id = showing.plan_id;
  return std::move(request);
}

}  // namespace

Response run_get_order(client::Client& client, const Input& input) {
  USHER_TRY_LET(told, client.call(msg::GetHistory{input.id("order")}));
  ShowingNames names;
  if (told.order) add_showings_of(*told.order, names);
  for (msg::HistoryEntry& entry : told.history) {
    add_showings_of(entry.tickets, names);
    add_showings_of(entry.new_tickets, names);
    if (!input.is_by_staff()) hide_staff_facts(entry);
  }
  USHER_TRY_LET(briefs, showing_briefs(client, names));
  return respond(client, input, told, briefs);
}

Response run_get_tickets(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::GetTickets>(client, input));
  USHER_TRY_LET(tickets, client.call(request));
  ShowingNames names;
  add_showings_of(tickets.tickets, names);
  USHER_TRY_LET(briefs, showing_briefs(client, names));
  return respond(client, input, tickets, briefs);
}

Response run_list_orders(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_order_filters(client, input));
  request.in_full = true;
  USHER_TRY_LET(page, read_listing(client, input, std::move(request), kDefaultListed));
  ShowingNames names;
  for (const msg::Order& order : page.orders) add_showings_of(order, names);
  USHER_TRY_LET(briefs, showing_briefs(client, names));
  return respond(client, input, page, briefs);
}

}  // namespace usher::api
