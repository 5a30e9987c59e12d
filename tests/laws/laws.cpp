#include "tests/laws/laws.hpp"

#include <array>

#include <fmt/format.h>

#include "schemas/cpp/enums.hpp"

namespace usher::laws {
namespace {

constexpr std::array kLaws{check_balance, check_refund_limits, check_returns, check_direct_price};

Error broken(std::size_t law, const msg::Event& event, const Error& why) {
  return {fmt::format("law {} is broken by event {} ({}): {}", law, event.sequence,
                      msg::name_of(event.type), why.message)};
}

}  // namespace

Result<void> Laws::follow(const Step& step, Tally& tally) {
  if (const auto kept = repeats_.check(step, books_, tally); !kept) {
    return Error{"law 5 is broken: " + kept.error().message};
  }
  for (const msg::Event& event : step.events) USHER_TRY(follow_event(event, step.at, tally));
  repeats_.remember(step, books_);
  return {};
}

Result<void> Laws::follow_event(const msg::Event& event, Time now, Tally& tally) {
  const Account none;
  const Account& before =
      event.order && !opens_order(event) ? books_.accounts[event.order->order] : none;
  Account after = event.order ? account_after(before, event, now) : none;
  for (std::size_t law = 1; law <= kLaws.size(); ++law) {
    const auto kept = kLaws[law - 1]({event, books_, before, after, tally});
    if (!kept) return broken(law, event, kept.error());
  }
  return enter(event, std::move(after));
}

Result<void> Laws::enter(const msg::Event& event, Account&& account) {
  if (event.type == EventType::showing_added || event.type == EventType::showing_updated) {
    books_.prices.enter(event);
  } else if (event.type == EventType::showing_cancelled) {
    books_.cancelled_showings.insert(event.showing->name);
  } else if (event.type == EventType::showing_reopened) {
    books_.cancelled_showings.erase(event.showing->name);
  } else if (event.type == EventType::refund_settled) {
    books_.refunds_due.erase(event.refund->refund);
  } else if (event.refund) {
    books_.refunds_due[event.refund->refund] = event.refund->amount;
  } else if (opens_order(event)) {
    for (const Ticket& ticket : account.held) {
      if (books_.prices.learn(ticket)) continue;
      return broken(4, event, {fmt::format("{} is not that place's price", ticket.price)});
    }
  }
  if (event.order) books_.accounts[event.order->order] = std::move(account);
  return {};
}

}  // namespace usher::laws
