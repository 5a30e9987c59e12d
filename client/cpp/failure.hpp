#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "base/result.hpp"
#include "schemas/cpp/enums.hpp"
#include "schemas/messages.hpp"

namespace usher::client {

// Why a request has no answer.
struct Failure {
  enum class Kind {
    // The server said no. `status` and `facts` say why.
    refused,
    // No server could be asked, or the request only reads. Nothing changed.
    not_done,
    // The request was sent and no reply came. Sending the same request again is safe.
    outcome_unknown,
  };

  Kind kind = Kind::not_done;
  std::string message;
  msg::Status status = msg::Status::internal_error;
  msg::Refusal facts;

  static Failure not_done(std::string why) { return {Kind::not_done, std::move(why)}; }
  static Failure refused(msg::Status status, msg::Refusal facts) {
    std::string why = facts.message.empty() ? std::string(msg::name_of(status)) : facts.message;
    return {Kind::refused, std::move(why), status, std::move(facts)};
  }
  // For a reply whose status is not ok.
  static Failure refused(const msg::Reply& reply) {
    const auto* facts = std::get_if<msg::Refusal>(&reply.body);
    return refused(reply.status, facts != nullptr ? *facts : msg::Refusal{});
  }

  bool is(msg::Status refusal) const { return kind == Kind::refused && status == refusal; }

  // The refusal's name, "unreachable" or "outcome_unknown".
  std::string_view name() const {
    if (kind == Kind::refused) return msg::name_of(status);
    return kind == Kind::not_done ? "unreachable" : "outcome_unknown";
  }
};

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

// These are given before the server looks whether it knows the request, so after a resend they say
// nothing about the first try.
inline bool is_unexamined(msg::Status status) {
  using enum msg::Status;
  return status == busy || status == at_capacity || status == unauthorized ||
         status == internal_error;
}

// Whether the request has yet to be judged, so that the same again may fare otherwise.
inline bool is_unjudged(const Failure& failure) {
  return failure.kind != Failure::Kind::refused || failure.is(msg::Status::no_quorum) ||
         failure.is(msg::Status::not_leader) || failure.is(msg::Status::too_many_connections);
}

}  // namespace usher::client
