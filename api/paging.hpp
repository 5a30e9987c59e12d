#pragma once

#include "api/operation.hpp"

namespace usher::api {

// Gives `use` every page of a listing, and stops at its first error.
template <class Op>
Result<void, Problem> for_each_page(client::Client& client, Op request, auto&& use) {
  if constexpr (requires { request.limit; }) request.limit = 1000;
  do {
    auto page = client.call(request);
    USHER_TRY(page);
    request.after = page->next;
    if constexpr (std::is_void_v<decltype(use(*page))>) {
      use(*page);
    } else {
      USHER_TRY(use(*page));
    }
  } while (!request.after.empty());
  return {};
}

}  // namespace usher::api
