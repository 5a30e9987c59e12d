#include "client/cpp/client.hpp"

#include <utility>

#include "client/cpp/plan_cache.hpp"
#include "client/cpp/router.hpp"

namespace usher::client {

Client::Client(Options options)
    : timeout_(options.timeout),
      plans_(options.plans ? options.plans : std::make_shared<PlanCache>()),
      router_(std::make_unique<Router>(std::move(options))) {}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

std::vector<Client::Outcome> Client::call_all(std::vector<msg::Operation> operations) {
  return router_->call_all(std::move(operations));
}

Result<void, Failure> Client::call_where(std::span<const std::string> showings,
                                         const msg::Operation& operation) {
  return router_->call_where(showings, operation);
}

Result<msg::Welcome, Failure> Client::greet() { return router_->shards().greet(); }

bool Client::is_connected() { return router_->is_connected(); }

Result<std::shared_ptr<const Plan>, Failure> Client::plan(std::uint32_t plan_id) {
  const Result<Uuid, Failure> store = router_->store_of_plan(plan_id);
  USHER_TRY(store);
  return plans_->get(*store, plan_id, [&] { return fetch_plan(plan_id); });
}

Result<std::shared_ptr<const Plan>, Failure> Client::fetch_plan(std::uint32_t plan_id) {
  auto whole = read_whole_plan(*router_, {.plan_id = plan_id});
  USHER_TRY(whole);
  return std::make_shared<const Plan>(*std::move(whole));
}

}  // namespace usher::client
