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
  engine::Limits limits;
  // While the server is at capacity, the facts that its refusals must give.
  std::optional<msg::Refusal> at_capacity;
  // What the engine said. A rule reads it only where the engine has a free choice, such as an id.
  const msg::Reply& reply;
  // Of the last decision, which may be this request's.
  std::uint64_t sequence = 0;
};

struct Refused {
  Status status{};
  msg::Refusal facts = {};  // the message is not compared
};

// If several things are wrong with a request, the engine may name any one of them.
using Objections = std::vector<Refused>;
using Expected = std::variant<Objections, msg::Answer>;

inline Objections only(Status status) { return {{status}}; }

// catalogue_rules.cpp
Expected expect(World&, const msg::ImportPlan&, const Call&);
Expected expect(World&, const msg::GetPlan&, const Call&);
Expected expect(World&, const msg::AddShowing&, const Call&);
Expected expect(World&, const msg::GetShowing&, const Call&);
Expected expect(World&, const msg::ListShowings&, const Call&);
Expected expect(World&, const msg::GetSeatMap&, const Call&);
// Of the whole showing, or of one of its allocations.
msg::Counts counts_of(const World&, const Showing&, const std::string& allocation = "");

// change_rules.cpp
Expected expect(World&, const msg::UpdateShowing&, const Call&);
Expected expect(World&, const msg::GetSeatPrices&, const Call&);
Expected expect(World&, const msg::BlockSeats&, const Call&);
Expected expect(World&, const msg::UnblockSeats&, const Call&);
Expected expect(World&, const msg::ListAllocations&, const Call&);
void change_extras(const std::vector<msg::Stage>&, const std::vector<msg::Setting>& details,
                   msg::Showing&, Objections&);
void object_to_clashes(const World&, const Showing&, Objections&);

// claim_rules.cpp
Expected expect(World&, const msg::Lock&, const Call&);
Expected expect(World&, const msg::Book&, const Call&);
// Prices the items, or says what is ill-formed about them.
std::vector<Ticket> tickets_for(const World&, const std::vector<msg::Item>&, Objections&);
// Why the order could not have its tickets now.
Objections obstacles_to(const World&, const Order&, Time now);
// The least value of a limit on seats among the order's showings.
std::uint32_t fewest(const World&, const Order&, const std::string& key);
// The shortest value of a duration among the order's showings.
Time shortest(const World&, const Order&, const std::string& key);

// order_rules.cpp
Expected expect(World&, const msg::Renew&, const Call&);
Expected expect(World&, const msg::Checkout&, const Call&);
Expected expect(World&, const msg::Release&, const Call&);
Expected expect(World&, const msg::Cancel&, const Call&);
Expected expect(World&, const msg::GetOrder&, const Call&);
Expected expect(World&, const msg::ListOrders&, const Call&);
msg::Order describe(const World&, const Order&);
Objections refuse_in_state(const Order&);

// best_seat_rules.cpp
void check_best_item(const World&, const Showing&, const msg::BestSeats&, Objections&);
// Gives the order the seats of each item that asks for the best, or says why it cannot have them.
Objections add_best_seats(const World&, const std::vector<msg::Item>&, Time now, Order&);

// swap_rules.cpp
Expected expect(World&, const msg::Swap&, const Call&);

// seat_rules.cpp
std::optional<std::uint32_t> partner_of(const msg::ImportPlan&, std::uint32_t seat);
// Objects to each couple seat among the tickets whose partner is not.
void object_to_half_couples(const World&, const std::vector<Ticket>&, Objections&);

// payment_rules.cpp
Expected expect(World&, const msg::Sell&, const Call&);
Expected expect(World&, const msg::RefundOrder&, const Call&);
Expected expect(World&, const msg::SettleRefund&, const Call&);
Expected expect(World&, const msg::ListRefunds&, const Call&);
Expected expect(World&, const msg::GetPayment&, const Call&);
// The answer to a payment whose reference is known.
Expected repeat_payment(World&, const msg::Payment& known, const msg::Sell& again);
// Makes the payment a refund due, for one of the reasons, which are named like statuses.
Expected pay_back(World&, const msg::Sell&, const std::string& currency,
                  const std::vector<std::string_view>& reasons, const Call&,
                  const Objections& obstacles = {});
void accept(World&, Order&, const std::string& payment, Time now);
std::vector<std::string_view> names_of(const World&, const Objections&);

// closing_rules.cpp
Expected expect(World&, const msg::CancelShowing&, const Call&);
Expected expect(World&, const msg::ArchiveShowing&, const Call&);
Expected expect(World&, const msg::ListPayments&, const Call&);
void describe_closing(const Showing&, msg::Showing& out);
// `not_on_sale` for each of the order's showings that is cancelled.
Objections cancellations_of(const World&, const Order&);
// Of the showings of an order that was once sold, the last to be frozen, if they all are.
const Showing* archive_of(const World&, const Order&);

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
