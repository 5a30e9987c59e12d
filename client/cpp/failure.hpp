#pragma once

#include <string>
#include <string_view>
#include <utility>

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

}  // namespace usher::client
