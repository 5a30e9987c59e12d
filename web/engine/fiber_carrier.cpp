#include "web/engine/fiber_carrier.hpp"

#include <utility>

namespace usher::web {

client::Failure no_such_order() {
  return client::Failure::refused(msg::Status::unknown_order, {"you have no order with this id"});
}

bool FiberCarrier::starts_over() {
  if (footing_ != Footing::remembered) return false;
  footing_ = Footing::confirmed;
  assumed_ = nullptr;
  return true;
}

StoreMemo* FiberCarrier::memo() {
  StoreMemo& known = engine_->memo();
  if (footing_ == Footing::none && known.stores()) {
    footing_ = Footing::remembered;
    assumed_ = known.stores();
  }
  return assumed_ && assumed_ == known.stores() ? &known : nullptr;
}

bool FiberCarrier::hides(const client::Outcome& outcome) const {
  if (!buyer_) return false;
  if (!outcome) {
    return outcome.error().is(msg::Status::not_owner) ||
           outcome.error().is(msg::Status::unknown_order);
  }
  if (const auto* told = std::get_if<msg::OrderHistory>(&*outcome))
    return !told->order || told->order->buyer != *buyer_;
  const auto* order = std::get_if<msg::Order>(&*outcome);
  return order != nullptr && order->buyer != *buyer_;
}

std::vector<client::Outcome> FiberCarrier::call_all(std::vector<msg::Operation> operations) {
  if (operations.empty()) return {};
  RelayedCall call{.operations = std::move(operations), .assumed = assumed_};
  engine_->send(call, priority_);
  is_connected_ = call.is_connected;
  if (call.shard) shard_ = call.shard;
  if (!call.is_stale) footing_ = Footing::confirmed;
  if (!assumed_) assumed_ = std::move(call.stores);
  for (client::Outcome& outcome : call.outcomes) {
    if (hides(outcome)) outcome = no_such_order();
  }
  return std::move(call.outcomes);
}

HttpReply FiberCarrier::on_worker(Workers workers,
                                  const std::function<HttpReply(client::Client&)>& work,
                                  std::optional<Duration> timeout) {
  HttpReply reply;
  const auto make_reply = [&](client::Client& client) {
    reply = work(client);
    is_connected_ = reply.status != 503 || client.is_connected();
  };
  // The work may change something, so it is never run again.
  footing_ = Footing::confirmed;
  USHER_TRY(engine_->on_worker(workers, shard_, make_reply, timeout));
  return reply;
}

template <class T>
Result<T, client::Failure> FiberCarrier::ask_worker(
    const std::function<Result<T, client::Failure>(client::Client&)>& ask) {
  Result<T, client::Failure> answer = engine_away();
  USHER_TRY(engine_->on_worker(workers(), shard_, [&](client::Client& client) {
    answer = ask(client);
    is_connected_ = answer || client.is_connected();
  }));
  return answer;
}

Result<void, client::Failure> FiberCarrier::call_where(std::span<const std::string> showings,
                                                       const msg::Operation& operation) {
  footing_ = Footing::confirmed;
  return ask_worker<void>(
      [&](client::Client& client) { return client.call_where(showings, operation); });
}

Result<msg::Welcome, client::Failure> FiberCarrier::greet() {
  return ask_worker<msg::Welcome>(&client::Client::greet);
}

Result<std::vector<Uuid>, client::Failure> FiberCarrier::stores() {
  if (assumed_) return *assumed_;
  return ask_worker<std::vector<Uuid>>(&client::Client::stores);
}

client::PlanCache::Found FiberCarrier::plan(std::uint32_t plan_id) {
  if (const StoreMemo* known = memo()) {
    if (auto plan = known->plan(plan_id)) return plan;
  }
  // PlanCache holds a mutex while it fetches, and indexing a stadium takes a while.
  const auto fetch = [&](client::Client& client) -> client::PlanCache::Found {
    USHER_TRY_LET(plan, client.plan(plan_id));
    USHER_TRY_LET(stores, client.stores());
    if (!still_holds(assumed_, stores)) return engine_has_other_data();
    return plan;
  };
  USHER_TRY_LET(plan, ask_worker<std::shared_ptr<const client::Plan>>(fetch));
  if (StoreMemo* known = memo()) known->remember(plan_id, plan);
  return plan;
}

Result<client::ShowingBasis, client::Failure> FiberCarrier::basis(const std::string& showing) {
  if (const StoreMemo* known = memo(); known != nullptr && may_recall_bases_) {
    if (const client::ShowingBasis* basis = known->basis(showing)) {
      has_recalled_basis_ = true;
      return *basis;
    }
  }
  USHER_TRY_LET(basis, Carrier::basis(showing));
  if (StoreMemo* known = memo()) known->remember(showing, basis);
  return std::move(basis);
}

bool FiberCarrier::forget_bases() {
  may_recall_bases_ = false;
  return std::exchange(has_recalled_basis_, false);
}

}  // namespace usher::web
