// Reads the arguments that name seats and places into the items of an order.
#pragma once

#include "api/requests.hpp"

namespace usher::api {

bool names_items(const Input& input);

struct Basket {
  std::vector<msg::Item> items;
  // That of the first item's showing.
  std::string currency;
};

// Translates those fields. What names no showing of its own is taken in each of `showings`.
Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const std::vector<std::string>& showings);
// For a change to an order: the showing is the `showing` argument, or else the order's only one.
Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const msg::Order& order);

}  // namespace usher::api
