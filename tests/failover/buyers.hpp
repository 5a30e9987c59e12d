#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/failover/world.hpp"

namespace usher::failover {

class Connection;

// A few clients that buy, return and look up tickets in small halls. Each sends a request again, to
// one engine after another, until a leader has judged it. They reach every engine at all times.
class Buyers {
 public:
  explicit Buyers(World& world);

  // Requests for a store that has nothing yet.
  static std::vector<msg::Operation> first_sale();

  // When the latest booking or payment that has been confirmed was thought of.
  Time last_sale_begun_at() const { return last_sale_begun_at_; }
  void go_home() { world_.scheduler.kill(group_); }

 private:
  struct Client {
    Machine* asks = nullptr;
    std::map<Machine*, std::shared_ptr<Connection>> connections;
  };

  void shop();
  msg::Reply insist(Client& client, const msg::Operation& request);
  std::optional<msg::Reply> ask_once(Client& client, const msg::Operation& request);
  void hear(const msg::Operation& request, const msg::Reply& reply);

  msg::Operation next_request();
  msg::Operation new_order();
  msg::Operation go_on_with(const msg::Order& order);
  std::string new_name(const char* kind) { return kind + std::to_string(++names_); }

  World& world_;
  // What replies have told them.
  bool has_plan_ = false;
  std::vector<std::string> showings_;
  std::vector<std::string> cancelled_;
  std::deque<msg::Order> recent_orders_;
  std::vector<Uuid> refunds_due_;

  std::optional<msg::Operation> earlier_request_;
  std::uint64_t last_id_ = 1;
  std::uint64_t names_ = 0;
  Time last_sale_begun_at_ = Time::min();
  const TaskGroup group_;
  std::deque<Task> tasks_;
};

}  // namespace usher::failover
