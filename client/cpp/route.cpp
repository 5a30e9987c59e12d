#include "client/cpp/route.hpp"

#include <type_traits>
#include <variant>

namespace usher::client {
namespace {

template <class Op, class... Ops>
constexpr bool kIsOneOf = (std::is_same_v<Op, Ops> || ...);

template <class Op>
std::vector<std::string> showings_in(const Op& request) {
  if constexpr (requires { request.showing; }) {
    return request.showing.empty() ? std::vector<std::string>() : std::vector{request.showing};
  } else if constexpr (requires { request.items; } && !kIsOneOf<Op, msg::Swap, msg::RefundOrder>) {
    std::vector<std::string> showings;
    showings.reserve(request.items.size());
    for (const auto& item : request.items) {
      showings.push_back(item.showing);
      if constexpr (requires { item.best; }) {
        if (!item.best) continue;
        showings.insert(showings.end(), item.best->also_in.begin(), item.best->also_in.end());
      }
    }
    return showings;
  } else {
    return {};
  }
}

template <class Op>
Route route_for(const Op& request) {
  using enum Route::Way;
  using msg::Status;
  if (auto showings = showings_in(request); !showings.empty()) {
    return {.way = by_showing, .showings = std::move(showings), .unknown = Status::unknown_showing};
  }
  if constexpr (kIsOneOf<Op, msg::GetStatus, msg::GetShardMap>) {
    return {any_engine};
  } else if constexpr (kIsOneOf<Op, msg::ImportPlan, msg::AddBan, msg::LiftBan>) {
    return {all_shards};
  } else if constexpr (kIsOneOf<Op, msg::ListBans, msg::Lock, msg::Book>) {
    // An order without a showing is refused anywhere.
    return {first_shard};
  } else if constexpr (kIsOneOf<Op, msg::AddShowing, msg::Sell, msg::ReadEvents, msg::ListShowings,
                                msg::ListOrders, msg::ListRefunds, msg::ListPayments,
                                msg::ListFilings>) {
    return {special};
  } else if constexpr (requires { request.order; }) {
    return {.way = by_order, .order = request.order, .unknown = Status::unknown_order};
  } else if constexpr (std::is_same_v<Op, msg::SettleRefund>) {
    return {.way = by_search, .unknown = Status::unknown_refund};
  } else if constexpr (std::is_same_v<Op, msg::GetPayment>) {
    return {.way = by_search, .unknown = Status::unknown_payment};
  } else if constexpr (kIsOneOf<Op, msg::ScanTicket, msg::UnscanTicket>) {
    return {.way = by_search, .unknown = Status::unknown_ticket};
  } else if constexpr (std::is_same_v<Op, msg::GetRoomDay>) {
    return {.way = by_search, .unknown = Status::unknown_showing};
  } else if constexpr (std::is_same_v<Op, msg::GetPlan>) {
    return {.way = by_search, .unknown = Status::unknown_plan};
  } else {
    return {home};
  }
}

}  // namespace

Route route_of(const msg::Operation& operation) {
  return std::visit([](const auto& request) { return route_for(request); }, operation);
}

}  // namespace usher::client
