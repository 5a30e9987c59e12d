#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "api/reports/report.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

// With these two beside the tickets, a showing's lines add up to what was paid for it less what was
// refunded.
enum class SalesKind { tickets, adjustments, refund_differences };

std::string_view name_of(SalesKind kind) {
  if (kind == SalesKind::tickets) return "tickets";
  return kind == SalesKind::adjustments ? "adjustments" : "refund_differences";
}

struct SalesSums {
  std::uint64_t sold = 0;
  std::uint64_t unpaid = 0;  // of those sold
  std::uint64_t returned = 0;
  Amount takings;

  void add(const SalesSums& other) {
    sold += other.sold;
    unpaid += other.unpaid;
    returned += other.returned;
    takings += other.takings;
  }
  json::object with(json::object line, const std::string& currency, bool has_tickets) const {
    const auto count = [&](std::uint64_t n) {
      return has_tickets ? json::value(n) : json::value();
    };
    line["sold"] = count(sold);
    line["unpaid"] = count(unpaid);
    line["returned"] = count(returned);
    line["takings"] = format_amount(takings, currency);
    line["currency"] = currency;
    return line;
  }
};

// A showing, a kind of line, a category and a currency.
using SalesKey = std::tuple<std::string, SalesKind, std::string, std::string>;
using Sales = std::map<SalesKey, SalesSums>;

std::string category_of(const msg::Plan& plan, const msg::OrderItem& item, std::size_t ticket) {
  if (ticket < item.seats.size()) {
    return item.seats[ticket] < plan.seats.size() ? plan.seats[item.seats[ticket]].category : "";
  }
  const auto area = std::ranges::find(plan.areas, item.area, &msg::Area::name);
  return area == plan.areas.end() ? "" : area->category;
}

// Each ticket's money goes to its own showing.
Walked add_item(client::Client& client, const msg::Order& order, const msg::OrderItem& item,
                bool held, Sales& sales) {
  USHER_TRY_LET(plan, client.plan(item.plan_id));
  if (item.shares.size() != item.prices.size() || item.refunded.size() != item.prices.size()) {
    return Error{"the server gives no shares of its tickets: upgrade it to this release"};
  }
  const bool paid = !order.payment.empty();
  const auto add_money = [&](SalesKind kind, Amount amount) {
    if (paid && amount != Amount{})
      sales[{item.showing, kind, "", order.currency}].takings += amount;
  };
  for (std::size_t ticket = 0; ticket < item.prices.size(); ++ticket) {
    const Amount price{item.prices[ticket]};
    const Amount share{item.shares[ticket]};
    sales[{item.showing, SalesKind::tickets, category_of(plan->layout(), item, ticket),
           order.currency}]
        .add({held, held && !paid, !held, held && paid ? price : Amount{}});
    if (held) add_money(SalesKind::adjustments, share - price);
    add_money(SalesKind::refund_differences,
              (held ? Amount{} : share) - Amount{item.refunded[ticket]});
  }
  return {};
}

Walked add_sale(client::Client& client, const msg::Order& order, Sales& sales) {
  if (!was_sold(order)) return {};
  for (const msg::OrderItem& item : order.items) {
    USHER_TRY(add_item(client, order, item, !was_given_back(order), sales));
  }
  for (const msg::OrderItem& item : order.refunded_items) {
    USHER_TRY(add_item(client, order, item, false, sales));
  }
  return {};
}

}  // namespace

Response run_report_sales(client::Client& client, const Input& input) {
  USHER_TRY_LET(status, client.call(msg::GetStatus{}));
  USHER_TRY_LET(showings, read_reported_showings(client, input));
  const std::set<std::string_view> only(showings.begin(), showings.end());
  Sales sales;
  USHER_TRY(for_each_order(client, showings, [&](const msg::Order& order, bool) {
    return add_sale(client, order, sales);
  }));

  ReportLines lines(
      input, {"showing", "kind", "category", "sold", "unpaid", "returned", "takings", "currency"});
  std::map<std::string, SalesSums> by_currency;
  for (const auto& [key, sums] : sales) {
    const auto& [showing, kind, category, currency] = key;
    if (!only.empty() && !only.contains(showing)) continue;
    lines.add(sums.with({{"showing", showing}, {"kind", name_of(kind)}, {"category", category}},
                        currency, kind == SalesKind::tickets));
    by_currency[currency].add(sums);
  }
  json::object report{{"made_at", format_instant(instant_from_ms(status.now_at))}};
  std::move(lines).finish("lines", report);
  json::array& totals = report["totals"].emplace_array();
  for (const auto& [currency, sums] : by_currency) totals.push_back(sums.with({}, currency, true));
  return report;
}

}  // namespace usher::api
