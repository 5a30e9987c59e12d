// Exchanges and transfers.

#include "api/catalogue.hpp"
#include "api/commands/basket.hpp"

namespace usher::api {
namespace {

// The giver must not learn of the receiver's bans, limits or other orders.
bool is_about_receiver(const client::Failure& failure) {
  return failure.is(msg::Status::banned) || failure.is(msg::Status::limit_exceeded) ||
         failure.is(msg::Status::rate_limited);
}

}  // namespace

Response run_exchange(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::Exchange>(client, input));
  if (!input.has("to") && !input.has("items"))
    return Error{"to: name the showing of the new tickets"};
  USHER_TRY_LET(basket, read_basket(client, input, input.texts("to")));
  USHER_TRY_LET(given, read_tickets_to_give(client, input));
  request.items = std::move(basket.items);
  request.give = std::move(given);
  request.staff = input.is_by_staff();
  return answer(client, input, std::move(request));
}

Response run_transfer(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::Transfer>(client, input));
  USHER_TRY_LET(tickets, read_tickets(client, input));
  request.items = std::move(tickets);
  request.staff = input.is_by_staff();
  if (request.staff) return answer(client, input, std::move(request));

  const auto received = client.call(request);
  if (!received && is_about_receiver(received.error())) {
    return client::Failure::refused(
        msg::Status::wrong_state,
        {.message = "the receiver cannot take these tickets", .limit = "receiver"});
  }
  USHER_TRY(received);
  // This is a late resend, and what the receiver has done since is their own affair.
  if (received->version > 1) return answer(client, input, msg::GetOrder{request.order});
  return respond_to_change(client, input, *received);
}

}  // namespace usher::api
