// The command table as routes, and which of them are open to more than staff.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "web/routes/groups.hpp"
#include "web/routes/refund_resends.hpp"
#include "web/routes/reply_schemas.hpp"

namespace usher::web {
namespace {

// Runs the operation for a caller who is not staff.
using Guard = Reply (*)(const api::Operation&, Call&);

Reply run_operation(const api::Operation& operation, Call& call) {
  if (operation.words == "refund") USHER_TRY(make_refund_safe_to_resend(call));
  return api::invoke(operation, call.engine, std::move(call.arguments));
}

// The gateway's token may be an admin's, to whom a showing comes with its allocations.
Reply hide_allocations(const api::Operation& operation, Call& call) {
  api::Response shown = api::invoke(operation, call.engine, std::move(call.arguments));
  if (shown) shown->erase("allocations");
  return shown;
}

// The engine compares the prices as it books, so no change of price can come between.
Reply book_if_free(const api::Operation& operation, Call& call) {
  call.arguments["free_only"] = true;
  const api::Response order = api::invoke(operation, call.engine, std::move(call.arguments));
  if (order) return order;
  const std::optional<client::Failure>& failure = order.error().failure;
  if (!failure || !failure->is(msg::Status::price_differs)) return order;
  return forbidden("these seats have a price: lock them, and pay");
}

Reply check_in_from_afar(const api::Operation& operation, Call& call) {
  call.arguments["remote"] = true;
  return run_operation(operation, call);
}

struct Opening {
  Audience audience = Audience::staff;
  // Beside those in the path. A field that a command gains is for staff until it is named here.
  std::vector<std::string> fields;
  Guard guard = run_operation;
};

// By command. One that is not here is for staff.
std::map<std::string_view, Opening> openings() {
  using enum Audience;
  const std::vector<std::string> new_order{
      "order",   "showings",  "showing",   "room",       "from",       "to",
      "seats",   "area",      "quantity",  "items",      "best",       "category",
      "section", "min_price", "max_price", "accessible", "allow_split"};
  return {
      {"showing list",
       {anyone,
        {"venue", "title", "from", "to", "date", "zone", "state", "room", "no_slots", "limit",
         "after"}}},
      {"showing show", {anyone, {}, hide_allocations}},
      {"showing prices", {anyone}},
      {"plan show", {anyone}},
      {"map", {anyone}},
      {"queue show", {anyone}},
      {"slots rooms", {anyone, {"venue"}}},
      {"slots show", {anyone}},

      {"queue join", {buyers}},
      {"queue status", {buyers}},
      {"lock", {buyers, new_order}},
      {"book", {buyers, new_order, book_if_free}},
      {"orders", {buyers, {"showing", "state", "limit", "after"}}},
      {"order", {buyers}},
      {"renew", {buyers}},
      {"checkout", {buyers}},
      // The engine keeps a sold order's total as it is, so a free booking cannot move to dearer
      // seats.
      {"swap", {buyers, {"showing", "version", "change", "seats", "area", "quantity", "items"}}},
      {"release", {buyers}},
      {"cancel", {buyers}},
      {"tickets", {buyers}},
      {"reissue", {buyers, {"code"}}},
      {"check-in", {buyers, {"version", "change"}, check_in_from_afar}},
      {"step-out", {buyers, {"version", "change"}}},
      {"leave", {buyers}},
  };
}

}  // namespace

std::vector<Route> operation_routes() {
  std::map<std::string_view, Opening> open = openings();
  std::map<std::string_view, json::object> schemas = reply_schemas();
  std::vector<Route> routes;
  for (const api::Operation& operation : api::operations()) {
    const auto opened = open.extract(operation.words);
    const Opening opening = opened ? opened.mapped() : Opening();
    const auto schema = schemas.extract(operation.words);
    USHER_CHECK(!schema.empty());
    std::string name(operation.words);
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
    routes.push_back({.route = std::string(operation.route),
                      .name = std::move(name),
                      .summary = std::string(operation.summary),
                      .audience = opening.audience,
                      .role = operation.role,
                      .fields = operation.fields,
                      .reply_schema = schema.mapped(),
                      .timeout = operation.timeout,
                      .handler = [&operation, guard = opening.guard](Call& call) {
                        return (call.caller.is_staff() ? run_operation : guard)(operation, call);
                      }});
    if (opening.audience != Audience::staff) routes.back().open_fields = opening.fields;
  }
  // What is left is misspelt, or for a command that is gone.
  USHER_CHECK(open.empty() && schemas.empty());
  return routes;
}

}  // namespace usher::web
