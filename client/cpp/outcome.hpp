#pragma once

#include <utility>
#include <variant>

#include "base/result.hpp"
#include "client/cpp/failure.hpp"

namespace usher::client {

using Outcome = Result<msg::Answer, Failure>;

template <class Answer>
Result<Answer, Failure> expect(Outcome outcome) {
  USHER_TRY(outcome);
  if (auto* answer = std::get_if<Answer>(&*outcome)) return std::move(*answer);
  return Failure{Failure::Kind::outcome_unknown, "the server's answer is of the wrong kind"};
}

inline bool is_refused(const Outcome& outcome, msg::Status status) {
  return !outcome && outcome.error().is(status);
}

// Whether the request has yet to be judged, so that the same again may fare otherwise.
inline bool is_unjudged(const Failure& failure) {
  return failure.kind != Failure::Kind::refused || failure.is(msg::Status::no_quorum) ||
         failure.is(msg::Status::not_leader) || failure.is(msg::Status::too_many_connections);
}

}  // namespace usher::client
