#include "engine/pricing/order_price.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/requests/validation.hpp"
#include "engine/vouchers/redeeming.hpp"

namespace usher::engine {
namespace {

Checked<void> set_type_by_name(const StoredShowing& showing, std::string_view name, bool by_staff,
                               ShowingTickets& item, PricedPlace& ticket) {
  const Tariff& tariff = showing.details.tariff;
  const std::optional<TypeNumber> type = tariff.find_type(name);
  if (!type) {
    if (!is_name(name)) return invalid(name_rule("a ticket type's name"));
    return refuse_in(showing, Status::unknown_type,
                     fmt::format("{} has no ticket type {}", showing.details.name.view(), name));
  }
  if (tariff.types[*type - 1].staff_only && !by_staff) {
    return refuse_in(showing, Status::unknown_type,
                     fmt::format("only staff can sell the ticket type {}", name));
  }
  return set_type(showing, *type, item, ticket);
}

// Calls use(showing, item, ticket, position) for the claim's first `count` tickets.
Checked<void> for_first_tickets(const State& state, Claim& claim, std::size_t count, auto&& use) {
  std::size_t position = 0;
  for (ShowingTickets& item : claim.items) {
    for (PricedPlace& ticket : item.tickets) {
      if (position == count) return {};
      USHER_TRY(use(state.showings[item.handle], item, ticket, position++));
    }
  }
  return {};
}

bool pays_fees(const Tariff& tariff, const PricedPlace& ticket) {
  return ticket.type == kStandardType || !tariff.types[ticket.type - 1].staff_only;
}

Amount& sum_named(std::vector<StoredAdjustment>& sums, const std::string& label) {
  const auto found = std::ranges::find(sums, label, &StoredAdjustment::label);
  return found != sums.end() ? found->amount : sums.emplace_back(StoredAdjustment{label}).amount;
}

}  // namespace

Checked<void> set_type(const StoredShowing& showing, TypeNumber type, ShowingTickets& item,
                       PricedPlace& ticket) {
  const std::optional<Amount> price = showing.price_of(ticket.place, type);
  const Tariff& tariff = showing.details.tariff;
  if (!price) {
    const StoredPlan& plan = *showing.plan;
    return refuse_in(
        showing, Status::unknown_type,
        fmt::format("the ticket type {} is not sold in category {}", tariff.name_of(type),
                    plan.layout().categories[plan.category_of(ticket.place)]));
  }
  ticket.type = type;
  ticket.price = *price;
  item.note_type(tariff, type);
  return {};
}

Checked<void> give_types(const State& state, const std::vector<msg::TypeCount>& types,
                         bool by_staff, Claim& claim) {
  const std::size_t tickets = claim.count_tickets();
  std::vector<std::string_view> names;
  for (const msg::TypeCount& each : types) {
    if (each.count == 0)
      return refuse(Status::invalid_quantity, "a type's count must be at least 1");
    if (each.count > tickets - names.size()) {
      return refuse(Status::invalid_quantity,
                    fmt::format("the types are for more tickets than the order's {}", tickets));
    }
    names.insert(names.end(), each.count, each.type);
  }
  const auto set = [&](const StoredShowing& showing, ShowingTickets& item, PricedPlace& ticket,
                       std::size_t at) {
    return set_type_by_name(showing, names[at], by_staff, item, ticket);
  };
  return for_first_tickets(state, claim, names.size(), set);
}

void carry_types(const State& state, std::span<const std::string_view> types, bool by_staff,
                 Claim& claim) {
  const auto try_to_set = [&](const StoredShowing& showing, ShowingTickets& item,
                              PricedPlace& ticket, std::size_t at) {
    if (!types[at].empty())
      std::ignore = set_type_by_name(showing, types[at], by_staff, item, ticket);
    return Checked<void>();
  };
  std::ignore = for_first_tickets(state, claim, types.size(), try_to_set);
}

std::vector<StoredAdjustment> charge_fees(const State& state, TicketsByShowing& items) {
  std::vector<StoredAdjustment> sums;
  std::vector<StoredAdjustment> for_order;
  std::vector<PricedPlace*> payers;
  std::vector<Amount> prices;
  for (ShowingTickets& item : items) {
    const Tariff& tariff = state.showings[item.handle].details.tariff;
    for (PricedPlace& ticket : item.tickets) {
      ticket.fee = {};
      if (!pays_fees(tariff, ticket)) continue;
      payers.push_back(&ticket);
      prices.push_back(ticket.price);
      for (const StoredAdjustment& fee : tariff.ticket_fees) {
        ticket.fee += fee.amount;
        sum_named(sums, fee.label) += fee.amount;
      }
      for (const StoredAdjustment& fee : tariff.order_fees) {
        Amount& highest = sum_named(for_order, fee.label);
        highest = std::max(highest, fee.amount);
      }
    }
  }
  if (for_order.empty()) return sums;
  const std::vector<Amount> parts = share_out(sum_of(for_order), prices);
  for (std::size_t at = 0; at < payers.size(); ++at) payers[at]->fee += parts[at];
  for (const StoredAdjustment& fee : for_order) sum_named(sums, fee.label) += fee.amount;
  return sums;
}

Checked<void> price_order(const State& state, const std::vector<msg::Adjustment>& asked,
                          Claim& claim, OrderFacts& facts,
                          std::vector<StoredAdjustment>& adjustments,
                          std::optional<OrderTerms>& terms) {
  facts.total = claim.price();
  const Amount discount = claim.voucher == 0 ? Amount{} : discount_for(state, claim);
  const bool has_discount = discount != Amount{};
  if (!asked.empty()) {
    USHER_TRY_LET(checked, check_adjustments(asked, has_discount ? 1 : 0, facts.total - discount,
                                             facts.currency));
    adjustments = std::move(checked);
  }
  if (has_discount) adjustments.push_back({std::string(kVoucherLabel), -discount});
  facts.total += sum_of(adjustments);

  const auto has_fees = [&](ShowingHandle showing) {
    return state.showings[showing].details.tariff.has_fees();
  };
  // A season has one price, and its showings' fees would come to many times what was meant.
  if (!claim.is_season && std::ranges::any_of(claim.showings, has_fees)) {
    if (std::vector<StoredAdjustment> fees = charge_fees(state, claim.items); !fees.empty()) {
      facts.total += sum_of(fees);
      need(terms).fees = std::move(fees);
    }
  }
  return check_amount("an order's total", facts.total.minor, facts.currency);
}

}  // namespace usher::engine
