#include "client/cpp/client.hpp"

#include <map>
#include <utility>

#include "client/cpp/routing/router.hpp"

namespace usher::client {
namespace {

// The server takes these for everything, but a list that came out empty is more likely a slip.
std::optional<Failure> refuse_empty_list(const msg::Operation& operation) {
  const auto* refund = std::get_if<msg::RefundOrder>(&operation);
  if (refund != nullptr && !refund->all && refund->items.empty() && refund->codes.empty()) {
    return Failure::refused(msg::Status::no_seats, {"name the tickets to refund, or set `all`"});
  }
  const auto* unblock = std::get_if<msg::UnblockSeats>(&operation);
  const auto has_seats = [](const msg::ShowingSeats& item) { return !item.seats.empty(); };
  if (unblock != nullptr && !unblock->all && std::ranges::none_of(unblock->items, has_seats)) {
    return Failure::refused(msg::Status::no_seats,
                            {"name the seats, or set `all` to end the allocation"});
  }
  return std::nullopt;
}

}  // namespace

Client::Client(Options options)
    : timeout_(options.timeout),
      plans_(options.plans ? options.plans : std::make_shared<PlanCache>()),
      router_(std::make_unique<Router>(std::move(options))) {}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

std::vector<Client::Outcome> Client::call_all(std::vector<msg::Operation> operations) {
  std::map<std::size_t, Failure> refused;
  for (std::size_t index = 0; index < operations.size(); ++index) {
    if (auto refusal = refuse_empty_list(operations[index])) refused[index] = *std::move(refusal);
  }
  for (std::ptrdiff_t erased = 0; const auto& entry : refused) {
    operations.erase(operations.begin() + static_cast<std::ptrdiff_t>(entry.first) - erased++);
  }
  std::vector<Outcome> outcomes = router_->call_all(std::move(operations));
  for (const auto& [index, refusal] : refused) {
    outcomes.emplace(outcomes.begin() + static_cast<std::ptrdiff_t>(index), refusal);
  }
  return outcomes;
}

Result<void, Failure> Client::call_where(std::span<const std::string> showings,
                                         const msg::Operation& operation) {
  return router_->call_where(showings, operation);
}

Result<msg::Welcome, Failure> Client::greet() { return router_->shards().greet(); }

bool Client::is_connected() { return router_->is_connected(); }

Result<std::shared_ptr<const Plan>, Failure> Client::plan(std::uint32_t plan_id) {
  USHER_TRY_LET(store, router_->store_of_plan(plan_id));
  return plans_->get(store, plan_id, [&]() -> PlanCache::Found {
    USHER_TRY_LET(whole, read_whole_plan(*router_, {.plan_id = plan_id}));
    return std::make_shared<const Plan>(std::move(whole));
  });
}

}  // namespace usher::client
