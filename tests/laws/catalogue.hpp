#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/laws/tickets.hpp"

namespace usher::laws {

// A showing as the events last described it.
struct Listing {
  msg::EventShowing details;
  std::map<std::uint32_t, Money> seat_prices;
  bool is_cancelled = false;

  // "none" if the events gave no such key.
  std::string_view setting(std::string_view key) const;
};

// What is on sale, and what it costs today.
class Catalogue {
 public:
  // Events do not list a plan's seats, so those are read from the request that imported it.
  void enter(const msg::Event& event, const msg::Operation& request);

  const Listing& showing(const std::string& name) const { return showings_.at(name); }
  const msg::ImportPlan& plan_of(const std::string& showing) const;
  // As a showing's prices and stages are listed.
  std::size_t category_number(const ShowingSpot& place) const;
  const std::string& category_name(const ShowingSpot& place) const;
  // The area's name must be spelled as in the plan.
  Spot area_named(const std::string& showing, const std::string& area) const;

  // None if its type is not sold there.
  std::optional<Money> price_today(const Ticket& ticket) const;
  const msg::Season& season(const std::string& name) const { return seasons_.at(name); }
  // Null if there is none with that number.
  const msg::Voucher* voucher(std::uint32_t number) const;
  // What that voucher takes off each ticket.
  Money amount_off(std::uint32_t number) const {
    return voucher(number) != nullptr ? voucher(number)->off_amount : 0;
  }

 private:
  struct Hall {
    msg::ImportPlan plan;
    std::vector<std::string> categories;  // in the order in which they first appear
  };

  void enter_plan(std::uint32_t id, msg::ImportPlan plan);
  void enter_showing(const msg::Event& event);

  std::map<std::uint32_t, Hall> halls_;
  std::map<std::string, Listing> showings_;
  std::map<std::string, msg::Season> seasons_;
  std::map<std::uint32_t, msg::Voucher> vouchers_;
};

}  // namespace usher::laws
