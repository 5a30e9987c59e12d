#include "engine/orders/shares.hpp"

#include <algorithm>

namespace usher::engine {

OrderMoney money_of(const StoredOrder& order, Amount refunded) {
  OrderMoney money;
  if (order.extras && !order.extras->money.empty()) {
    money.assign(order.extras->money.begin(), order.extras->money.end());
    return money;
  }
  if (order.adjusted() == Amount{}) {
    for (const StoredTicket& ticket : order.tickets) money.push_back({ticket.price});
  } else {
    std::vector<Amount> prices;
    for (const StoredTicket& ticket : order.tickets) prices.push_back(ticket.price);
    for (const Amount share : share_out(order.total(), prices)) money.push_back({share});
  }
  if (refunded == Amount{}) return money;
  SmallList<bool, 8> went;
  for (const StoredTicket& ticket : order.tickets) went.push_back(ticket.refunded);
  spread_refunded(refunded, went, money);
  return money;
}

void store_money(StoredOrder& order, const OrderMoney& money) {
  order.need_extras().money.assign(money.begin(), money.end());
}

void store_shares(StoredOrder& order, const TicketsByShowing& items) {
  std::vector<TicketMoney>& money = order.need_extras().money = {};
  const bool has_voucher = order.terms() && order.terms()->voucher != 0;
  const bool is_transfer = order.origin() && order.origin()->is_transfer;
  if (sum_of_fees(items) == Amount{} && !has_voucher && !is_transfer) return;
  for (const ShowingTickets& item : items) {
    for (const PricedPlace& ticket : item.tickets)
      money.push_back({.share = ticket.share.value_or(ticket.price), .fee = ticket.fee});
  }
}

Amount sum_of_fees(const TicketsByShowing& items) {
  Amount sum;
  for (const ShowingTickets& item : items) {
    for (const PricedPlace& ticket : item.tickets) sum += ticket.fee;
  }
  return sum;
}

void share_by_price(OrderFacts& facts, Amount off_each) {
  Amount unadjusted;
  for (ShowingTickets& item : facts.items) {
    for (PricedPlace& ticket : item.tickets)
      unadjusted += ticket.share.emplace(ticket.price + ticket.fee);
  }
  if (unadjusted == facts.total) return;
  std::vector<Amount> prices;
  for (const ShowingTickets& item : facts.items) {
    for (const PricedPlace& ticket : item.tickets) prices.push_back(price_less(ticket, off_each));
  }
  const std::vector<Amount> shares = share_out(facts.total - sum_of_fees(facts.items), prices);
  auto share = shares.begin();
  for (ShowingTickets& item : facts.items) {
    for (PricedPlace& ticket : item.tickets) ticket.share = *share++ + ticket.fee;
  }
}

void spread_refunded(Amount refunded, std::span<const bool> went, OrderMoney& money) {
  for (const bool gone : {true, false}) {
    std::vector<Amount> shares;
    Amount room;
    for (std::size_t at = 0; at < money.size(); ++at) {
      room += shares.emplace_back(went[at] == gone ? money[at].share : Amount{});
    }
    const Amount here = std::min(refunded, room);
    const std::vector<Amount> parts = share_out(here, shares);
    for (std::size_t at = 0; at < money.size(); ++at) money[at].refunded += parts[at];
    refunded = refunded - here;
  }
}

Amount held_shares(const StoredOrder& order) {
  if (order.count_held() == order.tickets.size()) return order.total();
  const OrderMoney money = money_of(order);
  Amount sum;
  for (std::size_t at = 0; at < money.size(); ++at) {
    if (!order.tickets[at].refunded) sum += money[at].share;
  }
  return sum;
}

Amount to_pay_of(const StoredOrder& order) {
  const Amount shares = held_shares(order);
  return order.origin() ? std::max(shares - order.origin()->credit, Amount{}) : shares;
}

bool awaits_money(const StoredOrder& order) {
  return !order.is_paid() && order.state != OrderState::released && !is_given_up(order.state);
}

}  // namespace usher::engine
