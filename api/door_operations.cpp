// At the door: checking in and leaving, ticket codes, and scans.

#include "api/message_json.hpp"
#include "api/selling.hpp"

namespace usher::api {
namespace {

Response check_in(client::Client& client, const Input& input) {
  return answer(client, msg::CheckIn{.order = input.id("order"),
                                     .buyer = input.text("buyer"),
                                     .remote = input.boolean("remote"),
                                     .version = input.count("version"),
                                     .change = input.id("change")});
}

Response step_out(client::Client& client, const Input& input) {
  msg::StepOut request{input.id("order"), input.text("buyer"), input.count("version"),
                       input.id("change")};
  if (!input.has("version")) {
    const auto order = client.call(msg::GetOrder{request.order});
    USHER_TRY(order);
    request.version = order->version;
  }
  return answer(client, std::move(request));
}

Response list_tickets(client::Client& client, const Input& input) {
  return answer(client, msg::GetTickets{input.id("order"), input.text("buyer")});
}

Response reissue_ticket(client::Client& client, const Input& input) {
  return answer(client,
                msg::ReissueTicket{input.id("order"), input.text("buyer"), input.text("code")});
}

Response scan_ticket(client::Client& client, const Input& input) {
  return answer(client,
                msg::ScanTicket{input.text("code"), input.id("scan"), input.text("showing")});
}

Response unscan_ticket(client::Client& client, const Input& input) {
  return answer(client, msg::UnscanTicket{input.text("code"), input.id("unscan")});
}

}  // namespace

std::vector<Operation> door_operations() {
  constexpr Field kOwner{"buyer", Type::text, "Only if the order is this buyer's"};
  constexpr Field kChange{"change", Type::new_id,
                          "This step's id, which makes a resend safe (default: random)"};
  return {
      {"check-in",
       "Arrive for a booking, or return from stepping out",
       "POST /v1/orders/{order}/check-in",
       msg::CheckIn::kRole,
       {kOrderField,
        kBuyerField,
        {"remote", Type::boolean, "The buyer may not be at the door"},
        {"version", Type::count, "Only if the order is at this version"},
        kChange},
       check_in},
      {"step-out",
       "Keep the seat during a short absence",
       "POST /v1/orders/{order}/step-out",
       msg::StepOut::kRole,
       {kOrderField, kBuyerField, kVersionField, kChange},
       step_out},
      buyer_operation<msg::Leave>("leave", "Complete a visit, and free its seats",
                                  "POST /v1/orders/{order}/leave"),
      {"tickets",
       "List the ticket codes of a sold order",
       "GET /v1/orders/{order}/tickets",
       msg::GetTickets::kRole,
       {kOrderField, kOwner},
       list_tickets},
      {"reissue",
       "Give a ticket a new code, and void the old one",
       "POST /v1/orders/{order}/tickets/reissue",
       msg::ReissueTicket::kRole,
       {kOrderField, {"code", Type::text, "The code to void", Use::required}, kOwner},
       reissue_ticket},
      {"scan",
       "Admit a ticket, once",
       "POST /v1/scans",
       msg::ScanTicket::kRole,
       {{"code", Type::text, "The ticket's code", Use::subject},
        {"scan", Type::new_id, "The scan's id, which makes a resend safe (default: random)"},
        {"showing", Type::text, "Refuse tickets for any other showing"}},
       scan_ticket},
      {"unscan",
       "Undo a ticket's scan, so that it admits again",
       "POST /v1/scans/undo",
       msg::UnscanTicket::kRole,
       {{"code", Type::text, "The ticket's code", Use::subject},
        {"unscan", Type::new_id, "This request's id, which makes a resend safe (default: random)"}},
       unscan_ticket},
  };
}

}  // namespace usher::api
