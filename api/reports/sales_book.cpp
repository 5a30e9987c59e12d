#include "api/reports/sales_book.hpp"

#include <algorithm>
#include <utility>

namespace usher::api {
namespace {

enum class TicketFate : std::uint8_t { held, returned, handed_over, given_back };

std::string category_of(const msg::Plan& plan, const msg::OrderItem& item, std::size_t ticket) {
  if (ticket < item.seats.size()) {
    return item.seats[ticket] < plan.seats.size() ? plan.seats[item.seats[ticket]].category : "";
  }
  const auto area = std::ranges::find(plan.areas, item.area, &msg::Area::name);
  return area == plan.areas.end() ? "" : area->category;
}

// From a list that is empty if no ticket of the item needs it.
template <class T>
T for_ticket(const std::vector<T>& values, std::size_t ticket) {
  return ticket < values.size() ? values[ticket] : T();
}

// The engine puts it after the shop's own adjustments, one of which may have the same label.
Amount voucher_discount_of(const msg::Order& order) {
  const auto found = std::find_if(
      order.adjustments.rbegin(), order.adjustments.rend(),
      [](const msg::Adjustment& each) { return each.label == "voucher" && each.amount < 0; });
  return order.voucher.empty() || found == order.adjustments.rend() ? Amount{}
                                                                    : Amount{-found->amount};
}

}  // namespace

// One ticket of an order.
struct SalesBook::Entry {
  SalesKey line;
  TicketFate fate{};
  Amount price;
  Amount fee;
  // What is left of its share beside those two. A voucher's `discount` is taken off in it.
  Amount adjusted;
  Amount discount;
  // Its share, less what was refunded or passed on.
  Amount kept;
};

void SalesSums::add(const SalesSums& other) {
  sold += other.sold;
  unpaid += other.unpaid;
  returned += other.returned;
  handed_over += other.handed_over;
  given_back += other.given_back;
  takings += other.takings;
}

Walked SalesBook::add(const msg::Order& order) {
  if (!was_sold(order)) return {};
  if (order.from_order.is_nil()) return enter(order);
  received_.push_back(order);
  return {};
}

Result<SalesBook::Lines, Problem> SalesBook::finish() && {
  std::ranges::sort(received_, {}, &msg::Order::created_at);
  for (const msg::Order& order : received_) USHER_TRY(enter(order));
  return std::move(lines_);
}

Walked SalesBook::enter(const msg::Order& order) {
  USHER_TRY_LET(entries, entries_of(order));
  find_discounts(order, entries);
  for (const Entry& entry : entries) post(order, entry);
  return {};
}

Result<std::vector<SalesBook::Entry>, Problem> SalesBook::entries_of(const msg::Order& order) {
  using enum TicketFate;
  // An order that has ended lists the tickets that it held last.
  const TicketFate last = was_handed_over(order) ? handed_over
                          : was_returned(order)  ? returned
                                                 : held;
  std::vector<Entry> entries;
  for (const auto& [items, fate] : {std::pair(&order.items, last),
                                    {&order.refunded_items, returned},
                                    {&order.given_back_items, given_back}}) {
    for (const msg::OrderItem& item : *items) {
      USHER_TRY_LET(plan, client_.plan(item.plan_id));
      if (item.shares.size() != item.prices.size() || item.refunded.size() != item.prices.size()) {
        return Error{"the server gives no shares of its tickets: upgrade it to this release"};
      }
      for (std::size_t at = 0; at < item.prices.size(); ++at) {
        const std::int64_t fee = for_ticket(item.fees, at);
        const std::int64_t passed_on = for_ticket(item.passed_on, at);
        entries.push_back(
            {.line = {item.showing, SalesKind::tickets, category_of(plan->layout(), item, at),
                      for_ticket(item.types, at), order.currency},
             .fate = passed_on > 0 ? handed_over : fate,
             .price = {item.prices[at]},
             .fee = {fee},
             .adjusted = {item.shares[at] - item.prices[at] - fee},
             .kept = {item.shares[at] - item.refunded[at] - passed_on}});
      }
    }
  }
  return entries;
}

void SalesBook::find_discounts(const msg::Order& order, std::vector<Entry>& entries) {
  if (const Amount discount = voucher_discount_of(order); discount != Amount{}) {
    std::vector<Amount> prices;
    Amount adjusted;
    for (const Entry& entry : entries) {
      prices.push_back(entry.price);
      adjusted += entry.adjusted;
    }
    const std::vector<Amount> parts = share_out(discount, prices);
    for (std::size_t at = 0; at < entries.size(); ++at) {
      // Where it is the only adjustment, rounding must not leave a cent for the others.
      entries[at].discount = adjusted == -discount ? -entries[at].adjusted : parts[at];
    }
  }
  for (Entry& entry : entries) {
    const auto key_in = [&](const Uuid& id) {
      return TicketKey(id, entry.line.showing, entry.price, entry.adjusted);
    };
    if (!order.from_order.is_nil()) {
      const auto found = gone_discounts_.find(key_in(order.from_order));
      if (found != gone_discounts_.end()) entry.discount = found->second;
    }
    if (entry.fate != TicketFate::held && entry.discount != Amount{}) {
      gone_discounts_[key_in(order.order)] = entry.discount;
    }
  }
}

void SalesBook::post(const msg::Order& order, const Entry& entry) {
  const bool is_paid = !order.payment.empty() || !order.payments.empty();
  const bool is_held = entry.fate == TicketFate::held;
  lines_[entry.line].add({.sold = is_held,
                          .unpaid = is_held && !is_paid,
                          .returned = entry.fate == TicketFate::returned,
                          .handed_over = entry.fate == TicketFate::handed_over,
                          .given_back = entry.fate == TicketFate::given_back,
                          .takings = is_held && is_paid ? entry.price : Amount{}});
  if (!is_paid) return;

  Amount rest = entry.kept - (is_held ? entry.price : Amount{});
  const auto book_as = [&](SalesKind kind, Amount amount) {
    if (amount == Amount{}) return;
    lines_[{.showing = entry.line.showing, .kind = kind, .currency = order.currency}].takings +=
        amount;
    rest = rest - amount;
  };
  if (is_held) {
    book_as(SalesKind::vouchers, -entry.discount);
    book_as(SalesKind::fees, entry.fee);
    book_as(SalesKind::adjustments, entry.adjusted + entry.discount);
  } else if (entry.fate == TicketFate::given_back) {
    book_as(SalesKind::given_back, rest);
  } else {
    book_as(SalesKind::fees, std::clamp(rest, Amount{}, entry.fee));
  }
  book_as(SalesKind::refund_differences, rest);
}

}  // namespace usher::api
