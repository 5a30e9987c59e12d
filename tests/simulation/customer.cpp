#include "tests/simulation/customer.hpp"

#include "schemas/cpp/enums.hpp"

namespace usher::simulation {

void Customer::ask(msg::Operation operation) {
  const std::uint64_t id = Referee::request_id(number_, ++asked_);
  if (link_) append(in_transit_, testing::frame_of(id, operation));
  unanswered_[id] = std::move(operation);
}

void Customer::connect(gateway::Gateway& gateway) {
  link_ = testing::FakeClient::connect(gateway);
  link_->say_hello(session_, ++attempt_);
  in_transit_.clear();
  for (auto& [id, operation] : std::exchange(unanswered_, {})) {
    ++machine_.tally["resends"];
    ask(std::move(operation));
  }
}

void Customer::exchange(gateway::Gateway& gateway) {
  if (abandoned_link_ && machine_.one_in(3)) abandoned_link_->pump();
  if (!link_) connect(gateway);

  const std::size_t bytes =
      machine_.one_in(4) ? machine_.random.below(in_transit_.size() + 1) : in_transit_.size();
  link_->send_bytes(ByteView(in_transit_).first(bytes));
  in_transit_.erase(in_transit_.begin(), in_transit_.begin() + static_cast<std::ptrdiff_t>(bytes));
  link_->set_window(stalled_ ? 0 : machine_.one_in(4) ? machine_.random.below(300) : SIZE_MAX);
  link_->pump();

  for (const msg::Reply& reply : link_->take_replies()) receive(reply);
  if (link_->closed() || link_->saw_end()) {
    ++machine_.tally["clients dropped"];
    reconnect();
  }
}

void Customer::receive(const msg::Reply& reply) {
  const auto request = unanswered_.extract(reply.id);
  if (request.empty()) {
    // A welcome, or the server's last word on a connection that was too slow.
    if (reply.id >> 32 != 0) machine_.referee.fail({"a client got a reply that it was not owed"});
    return;
  }
  ++machine_.tally["reply " + std::string(msg::name_of(reply.status))];
  if (!std::holds_alternative<msg::TakeSnapshot>(request.mapped())) {
    machine_.referee.on_reply_received(reply);
    machine_.crowd.hear(reply);
  }
}

void Customer::reconnect() {
  if (!link_) return;
  link_->send_bytes(in_transit_);
  abandoned_link_ = std::move(link_);
}

void Customer::vanish(gateway::Gateway& gateway) {
  if (link_) gateway.on_broken(std::exchange(link_, nullptr)->id());
  unanswered_.clear();
}

void Customer::on_crash() {
  // Replies that had left the server may still arrive.
  if (link_) {
    for (const msg::Reply& reply : link_->take_replies()) receive(reply);
  }
  link_.reset();
  abandoned_link_.reset();
}

}  // namespace usher::simulation
