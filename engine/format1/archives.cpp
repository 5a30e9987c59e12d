#include "engine/format1/archives.hpp"

#include <algorithm>

#include <boost/container/small_vector.hpp>

#include "engine/orders/shares.hpp"

namespace usher::engine::format1 {
namespace {

void add_shares_to(msg::Order& order) {
  std::vector<Amount> prices;
  boost::container::small_vector<bool, 8> went;
  for (const auto* items : {&order.items, &order.refunded_items}) {
    for (const msg::OrderItem& item : *items) {
      for (const std::int64_t price : item.prices) prices.push_back({price});
      went.resize(prices.size(), items == &order.refunded_items);
    }
  }
  if (!std::ranges::all_of(prices, is_payable) || !is_payable({order.total}) ||
      !is_payable({order.refunded})) {
    return;
  }
  OrderMoney money;
  for (const Amount share : share_out({order.total}, prices)) money.push_back({share});
  spread_refunded({order.refunded}, {went.data(), went.size()}, money);
  auto next = money.begin();
  for (auto* items : {&order.items, &order.refunded_items}) {
    for (msg::OrderItem& item : *items) {
      for (; item.shares.size() < item.prices.size(); ++next) {
        item.shares.push_back(next->share.minor);
        item.refunded.push_back(next->refunded.minor);
      }
    }
  }
}

}  // namespace

void add_shares(msg::ArchivePage& page) { std::ranges::for_each(page.orders, add_shares_to); }

}  // namespace usher::engine::format1
