// What each operation should do to the world, and what it may answer.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/limits.hpp"
#include "tests/model/world.hpp"

namespace usher::model {

struct Call {
  Time now = 0;
  std::string caller;
  engine::EngineLimits limits;
  // While the server is at capacity, the facts that its refusals must give.
  std::optional<msg::Refusal> at_capacity;
  // What the engine said. A rule reads it only where the engine has a free choice, such as an id.
  const msg::Reply& reply;
  // Of the last decision, which may be this request's.
  std::uint64_t sequence = 0;
  msg::Role role{};
  bool overloaded = false;
  // The place in a waiting room that the engine drew, if it did.
  std::optional<std::uint32_t> drawn_place;
  // The ids of the refunds that the request's decision made.
  std::vector<Uuid> refund_ids;
  bool has_decided = false;
};

struct Refused {
  Status status{};
  msg::Refusal facts = {};  // the message is not compared
};

// If several things are wrong with a request, the engine may name any one of them.
using Objections = std::vector<Refused>;
using Expected = std::variant<Objections, msg::Answer>;

inline Objections only(Status status) { return {{status}}; }

inline Refused refusal_in(const Showing& showing, Status status, msg::Refusal facts = {}) {
  facts.showing = showing.details.name;
  facts.plan_id = showing.details.plan_id;
  return {status, std::move(facts)};
}

inline std::int64_t divide_up(std::int64_t amount, std::int64_t by) {
  return (amount + by - 1) / by;
}

// catalogue_rules.cpp
Expected expect(World&, const msg::ImportPlan&, const Call&);
Expected expect(World&, const msg::GetPlan&, const Call&);
Expected expect(World&, const msg::ListPlans&, const Call&);
Expected expect(World&, const msg::AddShowing&, const Call&);
Expected expect(World&, const msg::GetShowing&, const Call&);
Expected expect(World&, const msg::ListShowings&, const Call&);
Expected expect(World&, const msg::GetSeatMap&, const Call&);
// The showing that the request asks for, whatever else its hall has.
Showing draft_showing(const World&, const msg::AddShowing&, Time now, Objections&);
// For a name that is in use.
bool was_added_by(const Showing&, msg::AddShowing);
// Of the whole showing, or of one of its allocations.
msg::Counts counts_of(const World&, const Showing&, const std::string& allocation = "");
msg::Showing describe_showing(const World&, const Showing&, Time now);
std::vector<std::uint8_t> seat_states(const World&, const Showing&, const std::string& allocation);

// change_rules.cpp
Expected expect(World&, const msg::UpdateShowing&, const Call&);
Expected expect(World&, const msg::GetSeatPrices&, const Call&);
Expected expect(World&, const msg::BlockSeats&, const Call&);
Expected expect(World&, const msg::UnblockSeats&, const Call&);
Expected expect(World&, const msg::ListAllocations&, const Call&);
void change_extras(const std::vector<msg::Stage>&, const std::vector<msg::Setting>& details,
                   msg::Showing&, Objections&);
// The showing as the request would leave it in its plan, whatever else its hall has.
Showing draft_update(const World&, const Showing&, const msg::UpdateShowing&, Time now,
                     Objections&);
std::vector<std::string> warnings_of(const World&, const Showing&, const msg::UpdateShowing&);
// Whether an update has done anything.
bool differ(const World&, const Showing& before, const Showing& after);
void object_to_seats(const World&, const Showing&, const std::vector<std::uint32_t>& seats,
                     std::uint32_t plan_id, Objections&);
void object_to_parted_couples(const World&, const msg::ShowingSeats&, Objections&);
bool owes_end_of_allocation(const World&, Time now);

// setting_rules.cpp
// An empty text for each warning, since the wording is not compared.
std::vector<std::string> warnings_of(const World&, const Showing&,
                                     const std::vector<msg::Setting>& asked, bool with_currency);

// The types that a request asks for, or else those that old tickets had.
struct TypeChoice {
  std::vector<msg::TypeCount> asked;
  bool by_staff = false;
  std::vector<std::string> carried;
};

// claim_rules.cpp
Expected expect(World&, const msg::Lock&, const Call&);
Expected expect(World&, const msg::Book&, const Call&);
// The lock that the request asks for under a new id.
Order draft_lock(const World&, const msg::Lock&, const Call&, Objections&);
// Prices the items, or says what is ill-formed about them.
std::vector<Ticket> tickets_for(const World&, const std::vector<msg::Item>&, Objections&);
// Gives a new order its best seats, its types and its price. It returns why the order cannot have
// its tickets, and objects to what is ill-formed.
Objections complete_order(const World&, const std::vector<msg::Item>&, const TypeChoice&, Time now,
                          Order&, Objections&);
// The allocation from which the order takes places in the showing, or none for the public sale.
std::string allocation_in(const World&, const Order&, const Showing&, Time now);
// What stands in the way in one showing, whoever the buyer is.
void object_to_places(const World&, const Order&, const Showing&, Time now, Objections&);
// The same for so many places in an area, apart from the sale's window.
void object_to_full_area(const World&, const Place&, const std::string& allocation,
                         std::uint32_t wanted, std::uint32_t own, Time now, Objections&);
// Why the order could not have its tickets now.
Objections obstacles_to(const World&, const Order&, Time now);
// The same for those in some of its showings, as a swap asks.
Objections obstacles_in(const World&, const Order&, const Showings&, Time now);
// The least value of a limit on seats among the order's showings.
std::uint32_t fewest(const World&, const Order&, const std::string& key);
// The shortest value of a duration that every showing has, among the order's showings.
Time shortest(const World&, const Order&, const std::string& key);

// order_rules.cpp
Expected expect(World&, const msg::Renew&, const Call&);
Expected expect(World&, const msg::Checkout&, const Call&);
Expected expect(World&, const msg::Release&, const Call&);
Expected expect(World&, const msg::GetOrder&, const Call&);
Expected expect(World&, const msg::ListOrders&, const Call&);
msg::Order describe(const World&, const Order&);
Objections refuse_in_state(const Order&);
// Its places, and the entry on a waiting list that it was offered to, follow it.
void move_order(World&, Order&, OrderState next, Time now);
// Whether they ask for the same. A resend may name another plan for the same indexes.
bool is_same_request(msg::Operation, msg::Operation);
// For a request with a `change` id that the order knows: it is a resend, or has taken another's id.
std::optional<Objections> answer_repeated_change(const Order&, const Uuid& change,
                                                 const msg::Operation& gist);
// `not_on_sale` for each showing of an unpaid order that is cancelled or has ended.
Objections why_not_sellable(const World&, const Order&, Time now);

// best_seat_rules.cpp
std::vector<std::string> showings_named_by(const msg::Item&);
void check_best_item(const World&, const Showing&, const msg::BestSeats&, Objections&);
// Gives the order the seats of each item that asks for the best, or says why it cannot have them.
Objections add_best_seats(const World&, const std::vector<msg::Item>&, Time now, Order&);

// swap_rules.cpp
Expected expect(World&, const msg::Swap&, const Call&);
bool is_resent(const Order&, msg::Swap);

// seat_rules.cpp
std::optional<std::uint32_t> partner_of(const msg::ImportPlan&, std::uint32_t seat);
// Objects to each couple seat among the tickets whose partner is not.
void object_to_half_couples(const World&, const std::vector<Ticket>&, Objections&);

// payment_rules.cpp
Expected expect(World&, const msg::Sell&, const Call&);
Expected expect(World&, const msg::GetPayment&, const Call&);
// The answer to a payment whose reference is known.
Expected repeat_payment(World&, const msg::Payment& known, const msg::Sell& again);
// Makes the payment a refund due, for one of the reasons, which are named like statuses.
Expected pay_back(World&, const msg::Sell&, const std::string& currency, const std::string& venue,
                  const std::vector<std::string_view>& reasons, const Call&,
                  const Objections& obstacles = {});
// Of a booking, only the showings for which it still has tickets count.
Objections cancellations_in_the_way(const World&, const Order&);
void accept(World&, Order&, const msg::Sell&, const Call&);
std::vector<std::string_view> names_of(const World&, const Objections&);

// share_rules.cpp
// In proportion, by handing out whole units to whoever is furthest below their exact part.
std::vector<std::int64_t> split(std::int64_t total, std::vector<std::int64_t> weights);
// Showing by showing, in the order in which each first appears.
std::vector<Ticket*> by_showing(std::vector<Ticket>&);
// A ticket's price, less what the order's voucher takes off each one.
std::int64_t price_less_voucher(const World&, const Order&, const Ticket&);
void group_by_showing(std::vector<Ticket>&);
void share_total(const World&, Order&);
std::int64_t paid_for(const Order&);
std::int64_t left_to_pay(const Order&);

// refund_rules.cpp
Expected expect(World&, const msg::RefundOrder&, const Call&);
Expected expect(World&, const msg::SettleRefund&, const Call&);
Expected expect(World&, const msg::ListRefunds&, const Call&);
// Some tickets of an order, each with whether it leaves the order.
using RefundedTickets = std::map<const Ticket*, bool>;
// Adds the tickets that stand so, and are for the places that the items name or else for any.
void take_tickets(const World&, const Order&, const std::vector<msg::Item>&, RefundedTickets& taken,
                  Objections&, GivenBack standing = GivenBack::no);
std::int64_t usual_refund(const Order&, const RefundedTickets&, bool keeps_fees = false);
// `details` has the amount, reason, showing and asker. It makes a refund for each payment that the
// money goes back to, with the ids in turn, and returns the first.
msg::Refund make_refund(World&, Order&, const RefundedTickets&, Refund details,
                        const std::vector<Uuid>& ids, Time now);
// Takes the tickets out of the order, which goes to `last` if it has no others. Of what they are
// worth it returns at most `most`, for the new order, and refunds the rest.
std::vector<PaidIn> pass_money_on(World&, Order&, const RefundedTickets&, std::int64_t most,
                                  OrderState last, const Call&);
msg::RefundedTicket line_for(const World&, const Ticket&, bool taken);
// Opens a refund for each payment that the amount goes back to. The first has the tickets.
msg::Refund pay_back_money(World&, Order&, Refund first, std::vector<Uuid> ids, Time now);
const msg::Refund& open_refund(World&, Refund, Time now);
std::vector<msg::Refund> refunds_of(const World&, const std::string& payment);

// closing_rules.cpp
Expected expect(World&, const msg::CancelShowing&, const Call&);
Expected expect(World&, const msg::ReopenShowing&, const Call&);
Expected expect(World&, const msg::ArchiveShowing&, const Call&);
Expected expect(World&, const msg::ListPayments&, const Call&);
void describe_closing(const Showing&, msg::Showing& out);
// `not_on_sale` for each of the order's showings that is cancelled.
Objections cancellations_of(const World&, const Order&);
// Of the showings of an order that was once sold, the last to be frozen, if they all are.
const Showing* archive_of(const World&, const Order&);

// queue_rules.cpp
Expected expect(World&, const msg::JoinQueue&, const Call&);
Expected expect(World&, const msg::GetQueuePlace&, const Call&);
Expected expect(World&, const msg::GetQueue&, const Call&);
void object_to_queue_jumping(const World&, const Showing&, const std::string& buyer, Time now,
                             Objections&);
const Queue& queue_for(const World&, const Showing&);
// Stores a new order, which its buyer's turn in a waiting room was for.
const Order& add_order(World&, const Order&);
bool owes_admission(const World&, Time now);

// conduct_rules.cpp
Expected expect(World&, const msg::AddBan&, const Call&);
Expected expect(World&, const msg::LiftBan&, const Call&);
Expected expect(World&, const msg::ListBans&, const Call&);
// Why the request is not even looked at. Otherwise it has taken its token, if it needs one.
Objections throttle(World&, const msg::Operation&, const Call&);
void object_to_bans(const World&, const std::string& buyer, const std::string& device, Time now,
                    Objections&);
void object_to_pauses(const World&, const std::string& buyer, const Showings&, Time now,
                      Objections&);
void note_offence(World&, const Order&, const std::string& kind, Time now);

// limit_rules.cpp: the limits on seats and time that the order would pass in these showings.
Time day_of(const Showing&);
void object_to_length(const Showing&, Objections&);
void object_to_holdings(const World&, const Order&, const Showings&, Time now, Objections&);

// visit_rules.cpp
Expected expect(World&, const msg::CheckIn&, const Call&);
Expected expect(World&, const msg::StepOut&, const Call&);
Expected expect(World&, const msg::Leave&, const Call&);
Expected expect(World&, const msg::GetRoomDay&, const Call&);
Expected expect(World&, const msg::ListRoomDates&, const Call&);
// The crowd has no other showings with a colon in their name.
inline bool is_slot(const msg::Showing& showing) {
  return showing.name.find(':') != std::string::npos;
}
bool takes_check_in(const Showings&);
// With the reminder that the showings ask for.
void set_deadline(Order&, const Showings&, Time deadline, Time now);
void object_to_gaps(const Showings&, Objections&);
void object_to_ended_visit(const Showings&, Time now, Objections&);
// Gives an order that was just sold its visit, or no deadline.
void begin_sold_life(const World&, Order&, Time now);
// For a sold order that has just lost some of its tickets.
void go_on_with_fewer(const World&, Order&, Time now);
void check_in(Order&, Time now);
void end_visit(World&, Order&, OrderState, Time ended_at, Time now);
void describe_visit(const Order&, msg::Order& out);

// ticket_rules.cpp
// All that the code stands for: one ticket, or a season's for one seat.
std::vector<const Ticket*> tickets_coded(const Order&, const std::string& code);
Expected expect(World&, const msg::GetTickets&, const Call&);
Expected expect(World&, const msg::ReissueTicket&, const Call&);
std::vector<Ticket*> tickets_read(Order&, const std::string& code);
// What a Ticket, an Admission and a Refusal share.
void describe_place_of(const World& world, const Ticket& ticket, auto& out) {
  out.showing = ticket.place.showing;
  out.plan_id = world.plan_id_of(ticket.place);
  out.area = ticket.place.area;
  if (out.area.empty()) out.seats = {ticket.place.seat};
  if (ticket.is_scanned()) out.scanned_at = ticket.standing_passages().front().at;
}

// Calls `use` with each item of the request that names a showing's seats and their plan.
void for_each_item(auto& request, auto&& use) {
  if constexpr (requires { request.items[0].plan_id; }) std::ranges::for_each(request.items, use);
  if constexpr (requires { request.give; }) std::ranges::for_each(request.give, use);
  if constexpr (requires { request.bookings; }) {
    for (auto& booking : request.bookings) for_each_item(booking, use);
  }
}

// `change` returns its objections, or makes the change.
Expected change_own_order(World& world, const auto& request, auto&& change) {
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (order->buyer != request.buyer) return only(Status::not_owner);
  Objections objections = change(*order);
  if (!objections.empty()) return objections;
  return describe(world, *order);
}

// The first page of a listing. Halls here are too small for a page to end before its limit.
template <class Page, class T>
Expected first_page(std::vector<T> Page::* list, std::vector<T> all, std::uint32_t limit,
                    const Call& call) {
  const std::size_t most = limit == 0 ? 100 : limit;
  Page page;
  const auto* actual = std::get_if<Page>(&call.reply.body);
  if (all.size() >= most && actual != nullptr) page.next = actual->next;
  if (all.size() > most) {
    all.resize(most);
    if (page.next.empty()) page.next = "a cursor";
  }
  page.*list = std::move(all);
  return page;
}

}  // namespace usher::model
