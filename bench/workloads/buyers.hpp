#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "bench/driver.hpp"

namespace usher::bench {

struct BuyerCounts {
  // Honest buyers, or scripts.
  struct Side {
    std::uint64_t people = 0;
    std::uint64_t accounts = 0;
    std::uint64_t requests = 0;
    // Paid for.
    std::uint64_t tickets = 0;
  };

  Side honest;
  Side scripts;
  // Accounts that have joined, and the honest ones that are still on their way through the queue.
  std::uint64_t joined = 0;
  std::uint64_t waiting = 0;
  std::uint64_t orders = 0;
  std::uint64_t paid = 0;
  std::uint64_t abandoned = 0;
  // Refusals that named a limit, by its name.
  std::map<std::string, std::uint64_t> limits;
  bool sold_out = false;

  std::uint64_t tickets() const { return honest.tickets + scripts.tickets; }
};

// A lock that one of the accounts was granted. Times are the server's.
struct BuyerOrder {
  std::uint32_t account = 0;
  std::uint32_t device = 0;
  std::vector<std::uint32_t> seats;
  // With places in areas.
  std::uint32_t tickets = 0;
  Instant created_at;
  // What the waiting room said of the account: an honest one asks before its lock, and a script
  // right after. The end of its time is 0 unless it was admitted.
  msg::QueueState place = msg::QueueState::admitted;
  Instant admitted_until;
  bool paid = false;
};

// People at the launch of a showing that has a waiting room.
//
// An honest buyer joins, looks at their place until they are admitted, and locks the best 1 to 4
// seats. Most then pay; the rest release them or just leave. A script is one device with several
// accounts. Each joins, and then asks for the most seats or more, again and again, admitted or not.
//
// It is done when nothing is left to buy, or nobody to buy it. Drive it without a set rate. For
// the driver's thread.
class SimulatedBuyers final : public Script, public Requests {
 public:
  // What the concert policy allows an order and a buyer.
  static constexpr std::uint32_t kLargestParty = 4;
  static constexpr std::uint32_t kAccountsPerScript = 8;

  struct Options {
    std::string showing;
    // Makes names and order ids unique on a server.
    std::uint64_t run = 0;
    std::uint64_t seed = 1;
    std::uint32_t honest = 0;
    std::uint32_t scripts = 0;
    // While this many honest buyers wait, no more come.
    std::uint64_t longest_queue = UINT64_MAX;
    // What people ask for, each as likely as the next while it lasts: an area, or best seats. The
    // showing and the count are filled in. If `accessible` is set, it is for the whole party.
    std::vector<msg::Item> wishes{{.best = msg::BestSeats{}}};
  };

  explicit SimulatedBuyers(Options options);

  bool is_ready(client::Deadline now) override;
  Task next() override;
  ByteView frame(const Task& task, std::uint64_t id) override;
  bool answered(const Task& task, msg::ReplyView reply, bool resent) override;
  bool is_done() const override;

  // Everyone leaves, but for those who are about to pay for seats or to release them.
  void wind_down() { winding_down_ = true; }

  bool all_joined() const { return join_answers_ == accounts_.size(); }
  const BuyerCounts& counts() const { return counts_; }
  const std::vector<BuyerOrder>& orders() const { return orders_; }

 private:
  using Moment = client::Deadline;
  enum class Intent : std::uint8_t { pay, release, leave };

  // It has one request in flight, or one entry in the schedule, or neither if it is not here.
  struct Account {
    Action next = Action::join_queue;
    Intent intent = Intent::pay;
    // Whether orders_[order] is still to be paid for or released.
    bool holding = false;
    std::uint32_t party = 0;
    std::uint32_t wish = 0;
    // Answered locks. Each had an order id of its own.
    std::uint32_t tries = 0;
    std::uint32_t order = 0;
    std::int64_t total = 0;
    Instant admitted_until;
  };

  bool is_script(std::uint32_t account) const { return account >= options_.honest; }
  std::uint32_t device_of(std::uint32_t account) const;
  Uuid order_id(std::uint32_t account, std::uint32_t attempt) const;
  msg::Operation request_of(const Task& task) const;

  bool arrive();
  void plan(std::uint32_t account, Action action, Duration wait = {});
  void plan_lock(std::uint32_t account, Duration wait);
  void on_place(std::uint32_t account, std::optional<msg::QueuePlaceView> place);
  void on_grant(std::uint32_t account, msg::OrderView order);
  void on_refusal(std::uint32_t account, msg::ReplyView reply);
  void on_settled(std::uint32_t account, bool paid);
  void on_showing(std::optional<msg::ShowingView> showing);

  Options options_;
  SeededRandom random_;
  msg::Encoder encoder_;
  // The honest ones first.
  std::vector<Account> accounts_;
  std::vector<BuyerOrder> orders_;
  using Due = std::pair<Moment, std::uint32_t>;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> schedule_;
  // For each wish, when it is worth asking for again.
  std::vector<Moment> wish_gone_until_;
  BuyerCounts counts_;
  Moment now_;
  // They look at the showing's counts now and then, to learn that it is over.
  Moment look_at_;
  Moment last_free_at_;
  std::uint32_t honest_arrived_ = 0;
  std::uint64_t join_answers_ = 0;
  std::uint64_t in_flight_ = 0;
  std::uint64_t holders_ = 0;
  bool winding_down_ = false;
};

}  // namespace usher::bench
