// Blocks and allocations.

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "api/selling.hpp"

namespace usher::api {
namespace {

// Fills in what blocking and unblocking share, and returns the zone for times.
Result<std::string, Problem> read_block(client::Client& client, const Input& input, auto& request) {
  const std::vector<std::string> ids = input.texts("seats");
  // An empty list, as from an unset shell variable, must not end a whole allocation.
  if (ids.empty() && (input.has("seats") || !input.has("allocation"))) {
    return client::Failure::refused(msg::Status::no_seats, {"name the seats"});
  }
  request.allocation = input.text("allocation");
  std::string zone;
  for (const std::string& name : input.texts("showings")) {
    const auto showing = client.call(msg::GetShowing{name});
    USHER_TRY(showing);
    const auto seats = read_seats(client, *showing, ids);
    USHER_TRY(seats);
    const std::string own = zone_for(input, *showing);
    zone = request.items.empty() || zone == own ? own : "";
    request.items.push_back({name, *seats});
  }
  return zone;
}

Response block_seats(client::Client& client, const Input& input) {
  msg::BlockSeats request;
  const auto zone = read_block(client, input, request);
  USHER_TRY(zone);
  USHER_TRY(read_times(input, *zone,
                       {{"opens_at", &request.opens_at}, {"closes_at", &request.closes_at}}));
  return answer(client, std::move(request));
}

Response unblock_seats(client::Client& client, const Input& input) {
  msg::UnblockSeats request;
  USHER_TRY(read_block(client, input, request));
  // A missing allocation is no refusal, since a repeat must succeed. But it may be a slip.
  json::array warnings;
  for (const msg::ShowingSeats& item : request.items) {
    if (request.allocation.empty()) break;
    const auto listed = client.call(msg::ListAllocations{item.showing});
    USHER_TRY(listed);
    if (std::ranges::count(listed->allocations, request.allocation, &msg::Allocation::name) == 0) {
      warnings.emplace_back(
          fmt::format("{} has no allocation {}", item.showing, request.allocation));
    }
  }
  Response response = answer(client, std::move(request));
  if (response) (*response)["warnings"] = std::move(warnings);
  return response;
}

}  // namespace

std::vector<Operation> block_operations() {
  constexpr Field kShowings{"showings", Type::names, "The same seats change in each", Use::subject,
                            "showing"};
  constexpr Field kSeats{"seats", Type::seats, "Seat ids"};
  return {
      {"block",
       "Take seats off the public sale",
       "POST /v1/blocks",
       msg::BlockSeats::kRole,
       {kShowings,
        kSeats,
        {"allocation", Type::text, "Sell them to those who name this", Use::optional, "as"},
        {"opens_at", Type::time, "When the allocation opens (at first: now)", Use::optional,
         "opens"},
        {"closes_at", Type::time, "When it closes (at first: with the sale)", Use::optional,
         "closes"},
        kZoneField},
       block_seats},
      {"unblock",
       "Return seats to the public sale",
       "POST /v1/blocks/lift",
       msg::UnblockSeats::kRole,
       {kShowings,
        kSeats,
        {"allocation", Type::text, "Only this allocation's seats; without seats, end it",
         Use::optional, "as"}},
       unblock_seats},
  };
}

}  // namespace usher::api
