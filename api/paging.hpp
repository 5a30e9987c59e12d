#pragma once

#include <string>
#include <vector>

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

// One of the outcomes of Client::call_all.
template <class Answer>
Result<Answer, Problem> answer_as(client::Client::Outcome outcome) {
  USHER_TRY(outcome);
  if (auto* answer = std::get_if<Answer>(&*outcome)) return std::move(*answer);
  return Problem(client::Failure::not_done("the server's answer is of the wrong kind"));
}

// In the order of the names.
inline Result<std::vector<msg::Showing>, Problem> get_showings(
    client::Client& client, const std::vector<std::string>& names) {
  std::vector<msg::Operation> requests;
  requests.reserve(names.size());
  for (const std::string& name : names) requests.emplace_back(msg::GetShowing{name});
  std::vector<msg::Showing> showings;
  for (client::Client::Outcome& outcome : client.call_all(std::move(requests))) {
    auto showing = answer_as<msg::Showing>(std::move(outcome));
    USHER_TRY(showing);
    showings.push_back(*std::move(showing));
  }
  return showings;
}

}  // namespace usher::api
