// One request's way to the engine, for a Client on its fiber: each call suspends the fiber, and
// goes in a batch with those of other requests. It is on that fiber's stack.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "client/cpp/carrier.hpp"
#include "web/engine/shared_engine.hpp"
#include "web/message.hpp"

namespace usher::web {

// The one answer for an order that is missing and for another buyer's.
client::Failure no_such_order();

class FiberCarrier final : public client::Carrier {
 public:
  FiberCarrier(std::shared_ptr<SharedEngine> engine, Priority priority)
      : engine_(std::move(engine)), priority_(priority) {}

  // From now on, other buyers' orders are no_such_order(). The name must outlive it.
  void confine_to(std::string_view buyer) { buyer_ = buyer; }
  // True once, if the handler's answer rests on remembered facts that the engine has not confirmed.
  // Nothing has then been sent, and the handler should run again, which it does without them.
  bool starts_over();
  // Picks the shard whose workers serve this request. So does each call that goes to a known one.
  void expect_shard(std::optional<std::size_t> shard) { shard_ = shard; }
  // Those that serve this request, unless it waits for a provider.
  Workers workers() const {
    return priority_ == Priority::browsing ? Workers::for_browsing : Workers::usual;
  }
  // Suspends while a worker makes the reply with a client that blocks.
  HttpReply on_worker(Workers workers, const std::function<HttpReply(client::Client&)>& work,
                      std::optional<Duration> timeout = {});

  std::vector<client::Outcome> call_all(std::vector<msg::Operation> operations) override;
  Result<void, client::Failure> call_where(std::span<const std::string> showings,
                                           const msg::Operation& operation) override;
  Result<msg::Welcome, client::Failure> greet() override;
  bool is_connected() override { return is_connected_; }
  Result<std::vector<Uuid>, client::Failure> stores() override;
  client::PlanCache::Found plan(std::uint32_t plan_id) override;
  Result<client::ShowingBasis, client::Failure> basis(const std::string& showing) override;
  bool forget_bases() override;

 private:
  enum class Footing { none, remembered, confirmed };

  // Null unless it is of the stores that this request has relied on so far.
  StoreMemo* memo();
  template <class T>
  Result<T, client::Failure> ask_worker(
      const std::function<Result<T, client::Failure>(client::Client&)>& ask);
  bool hides(const client::Outcome& outcome) const;

  std::shared_ptr<SharedEngine> engine_;
  Priority priority_;
  std::optional<std::string_view> buyer_;
  std::optional<std::size_t> shard_;
  KnownStores assumed_;
  Footing footing_ = Footing::none;
  bool is_connected_ = true;
  bool may_recall_bases_ = true;
  bool has_recalled_basis_ = false;
};

}  // namespace usher::web
