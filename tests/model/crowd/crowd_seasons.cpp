// Season holders, who give back single games and change their minds.

#include <fmt/format.h>

#include "tests/model/crowd/crowd.hpp"

namespace usher::model {

msg::AddSeason Crowd::season_of(std::vector<std::string> showings) {
  const std::size_t number = seasons_.size() - (one_in(15) && !seasons_.empty() ? 1 : 0);
  msg::AddSeason season{.season = fmt::format("season-{}", number),
                        .showings = std::move(showings),
                        .prices = {{"", 2 * some_price()}, {"front", 5000}}};
  if (one_in(30)) season.prices.resize(up_to(1));
  if (one_in(3)) season.opens_at = now_ - 1000 + up_to(3000);
  return seasons_.emplace_back(std::move(season));
}

// With some holders, before others take the seats in one game or another.
void Crowd::plan_season(std::vector<std::string> games) {
  const msg::AddSeason season = season_of(std::move(games));
  planned_.emplace_back(season);
  const std::string& game = season.showings[0];
  for (const msg::Item& item : {msg::Item{game, {0, 1}}, {game, {8}}, {game, {}, "floor", 2}}) {
    if (one_in(2)) continue;
    const Uuid order = random_.uuid();
    const std::string buyer = some_buyer();
    planned_.emplace_back(msg::Book{
        .order = order, .buyer = buyer, .items = {item}, .counter = true, .season = season.season});
    planned_.emplace_back(msg::GetTickets{order});
    if (!one_in(5)) continue;
    // The last game is given back, and may then be called off.
    const std::string& last = season.showings.back();
    planned_.emplace_back(msg::GiveBack{order, buyer, last, {}, random_.uuid()});
    if (one_in(2)) planned_.emplace_back(msg::CancelShowing{last});
  }
}

msg::Operation Crowd::add_season() {
  std::vector<std::string> showings(1 + up_to(1));
  for (std::string& name : showings) name = some_showing();
  return season_of(std::move(showings));
}

msg::Operation Crowd::buy_season() {
  if (seasons_.empty()) return add_season();
  const msg::AddSeason& season = one_of_latest(seasons_, one_in(2) ? 1 : 2);
  const Showing* showing = world_->showing(any_of(season.showings));
  if (showing == nullptr) return add_season();
  if (showing->has_closed(now_) && one_in(2)) return add_games();
  const auto is_free_throughout = [&](const msg::Item& item) {
    return std::ranges::all_of(season.showings, [&](const std::string& name) {
      return item.seats.empty() || world_->holders_of({name, "", item.seats[0]}, now_) == 0;
    });
  };
  msg::Lock wish{.season = one_in(30) ? "no-such-season" : season.season};
  for (int tries = 0; tries == 0 || (tries < 4 && !is_free_throughout(wish.items[0])); ++tries) {
    wish.items = some_free_items(*showing, 1 + up_to(1));
  }
  if (one_in(8)) wish.voucher = some_voucher_code();
  return order_for(std::move(wish));
}

const Order* Crowd::some_season_order() {
  const bool any_will_do = one_in(15);
  return recent_order([&](const Order& order) {
    const auto is_to_come = [&](const Ticket& ticket) {
      return !world_->showing(ticket.place.showing)->has_closed(now_);
    };
    if (any_will_do) return !order.tickets.empty();
    return order.is_sold() && !told_of(order).season.empty() &&
           std::ranges::any_of(order.tickets, is_to_come);
  });
}

msg::Operation Crowd::give_back() {
  const Order* order = some_season_order();
  if (order == nullptr) return buy_season();
  Place place = any_of(order->tickets).place;
  if (!joins_.empty() && order->is_in(joins_.back().showing) && !one_in(3)) {
    place.showing = joins_.back().showing;
  }
  msg::GiveBack request{.order = order->id,
                        .buyer = owner_of(*order),
                        .showing = one_in(20) ? some_showing() : place.showing,
                        .change = one_in(30) ? Uuid{} : random_.uuid()};
  if (one_in(2)) request.items = {item_for(place)};
  if (one_in(2)) plan_to_jump_waitlist(place);
  if (const std::string code = some_code_of(order->id); !code.empty() && one_in(2)) {
    planned_.emplace_back(msg::ScanTicket{code, random_.uuid(), place.showing});
  }
  if (one_in(3)) {
    // No row is that long, so the party waits and the holder may still have the seat again.
    if (one_in(2)) planned_.emplace_back(msg::JoinWaitlist{place.showing, "large party", 6});
    const msg::Reclaim back{order->id, order->buyer, place.showing, request.items, random_.uuid()};
    planned_.emplace_back(back);
    // Each arrives once more, when it could be taken for a new wish.
    if (one_in(2)) planned_.emplace_back(request);
    if (one_in(3)) {
      msg::GiveBack again = request;
      again.change = random_.uuid();
      planned_.insert(planned_.end(), {again, back});
    }
  }
  return request;
}

msg::Operation Crowd::reclaim() {
  const Order* order =
      recent_order([&](const Order& each) { return !told_of(each).given_back_items.empty(); });
  if (order == nullptr) return give_back();
  const msg::OrderItem item = any_of(told_of(*order).given_back_items);
  const msg::Item one =
      item_for({item.showing, item.area, item.seats.empty() ? 0 : any_of(item.seats)});
  if (one_in(3)) return order_for({.items = {one}});
  if (one_in(6)) return msg::CancelShowing{item.showing};
  if (one_in(8)) return msg::RefundOrder{.refund = random_.uuid(), .order = order->id, .all = true};
  msg::Reclaim request{order->id, owner_of(*order), item.showing, {}, random_.uuid()};
  if (one_in(2)) request.items = {one};
  return request;
}

// One code at the doors of several games, and now and then replaced in between.
msg::Operation Crowd::scan_season() {
  const Order* order = some_season_order();
  if (order == nullptr) return buy_season();
  const std::string code = some_code_of(order->id);
  if (code.empty()) return msg::GetTickets{order->id};
  for (std::uint32_t left = 1 + up_to(1); left > 0; --left) {
    if (one_in(5)) planned_.emplace_back(msg::ReissueTicket{order->id, "", code});
    planned_.emplace_back(msg::ScanTicket{code, random_.uuid(),
                                          one_in(3) ? "" : any_of(order->tickets).place.showing});
  }
  if (one_in(3)) planned_.emplace_back(msg::UnscanTicket{code, random_.uuid()});
  return next_planned();
}

msg::Operation Crowd::ask_about_seasons() {
  if (one_in(2)) return msg::ListSeasons{.limit = up_to(2)};
  return msg::GetSeason{fmt::format("season-{}", up_to(seasons_.size()))};
}

}  // namespace usher::model
