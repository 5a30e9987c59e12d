#include "client/cpp/routing/route.hpp"

#include <type_traits>
#include <variant>

namespace usher::client {
namespace {

template <class Op>
std::vector<std::string> showings_in(const Op& request) {
  if constexpr (requires { request.showing; }) {
    return request.showing.empty() ? std::vector<std::string>() : std::vector{request.showing};
  } else if constexpr (requires { request.items; }) {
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

}  // namespace

Route route_of(const msg::Operation& operation) {
  using enum Route::Way;
  const msg::OperationInfo& info = msg::operation_info(operation.index());
  if (info.routes_by_showing) {
    auto showings = std::visit([](const auto& request) { return showings_in(request); }, operation);
    if (!showings.empty())
      return {by_showing, std::move(showings), {}, msg::Status::unknown_showing};
  }
  const auto order_in = [](const auto& request) {
    if constexpr (requires { request.order; }) return request.order;
    return Uuid();
  };
  switch (info.route) {
    case msg::ShardRoute::first:
      return {first_shard};
    case msg::ShardRoute::home:
      return {home};
    case msg::ShardRoute::any:
      return {any_engine};
    case msg::ShardRoute::all:
      return {all_shards};
    case msg::ShardRoute::order:
      return {by_order, {}, std::visit(order_in, operation), msg::Status::unknown_order};
    case msg::ShardRoute::search:
      return {.way = by_search, .unknown = info.unknown};
    default:
      return {special};
  }
}

}  // namespace usher::client
