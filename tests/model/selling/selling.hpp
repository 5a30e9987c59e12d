// The rules of a box office: prices, vouchers, handovers, seasons and waiting lists.
#pragma once

#include "tests/model/rules/rules.hpp"

namespace usher::model {

// price_rules.cpp
void change_tariff(const msg::AddShowing&, Showing&, Objections&);
void change_tariff(const msg::UpdateShowing&, Showing&, Objections&);
// The ticket in another showing has the type of the same name there, or else none.
std::string same_type_in(const Showing&, const std::string& type);
// Today's. None if the type is not sold for that place.
std::optional<std::int64_t> price_today(const World&, const Place&, const std::string& type);
// Returns why the tickets cannot have the types, and objects to what is ill-formed.
Objections choose_types(const World&, const TypeChoice&, std::vector<Ticket>&, Objections&);
// By today's tariffs. The tickets' shares stay as they are.
void charge_fees(const World&, Order&);

// voucher_rules.cpp
Expected expect(World&, const msg::AddVoucher&, const Call&);
Expected expect(World&, const msg::GenerateVouchers&, const Call&);
Expected expect(World&, const msg::GetVoucher&, const Call&);
Expected expect(World&, const msg::ListVouchers&, const Call&);
Expected expect(World&, const msg::RevokeVoucher&, const Call&);
// Why the code is not even looked at. Otherwise a wrong one has been counted.
Objections count_guess(World&, const std::string& code, const std::string& buyer,
                       const std::string& address, Time now);
// Gives the order the voucher and its allocation, or says why it cannot have it.
Objections present_code(const World&, const std::string& code, const std::vector<msg::Item>&,
                        Time now, Order&, Objections&);
std::int64_t discount_of(const World&, const Order&);
std::uint32_t uses_held_by(const Order&);
void object_to_spent_voucher(const World&, const Order&, Time now, Objections&);
// From when a presale or a season lets the order buy, whatever its showings say.
Time early_opening(const World&, const Order&);

// return_rules.cpp
Expected expect(World&, const msg::Cancel&, const Call&);
// The tickets that a buyer names to give up, which must be held and unused.
RefundedTickets tickets_to_give_up(const World&, const Order&, const std::vector<msg::Item>&,
                                   Objections&);

// handover_rules.cpp
Expected expect(World&, const msg::Exchange&, const Call&);
Expected expect(World&, const msg::Transfer&, const Call&);
// Whether the old tickets of an exchange are still there, unused, and worth its credit.
bool can_complete_exchange(const World&, const Order& lock);
void take_credit(World&, Order& exchange, const Call&);

// season_rules.cpp
Expected expect(World&, const msg::AddSeason&, const Call&);
Expected expect(World&, const msg::GetSeason&, const Call&);
Expected expect(World&, const msg::ListSeasons&, const Call&);
Expected expect(World&, const msg::GiveBack&, const Call&);
Expected expect(World&, const msg::Reclaim&, const Call&);
// The same places in each of the season's showings that is to come. None if it is over.
std::vector<msg::Item> items_for_season(const World&, const msg::Season&,
                                        const std::vector<msg::Item>&, Time now, Objections&);
void set_season_prices(const World&, Order&);
// The place has been sold, so whoever gave it back is owed its share.
void note_resale(World&, const Place&);
bool owes_resale_refund(const World&);

// waitlist_rules.cpp
Expected expect(World&, const msg::JoinWaitlist&, const Call&);
Expected expect(World&, const msg::GetWaitlistPlace&, const Call&);
Expected expect(World&, const msg::LeaveWaitlist&, const Call&);
Expected expect(World&, const msg::GetWaitlist&, const Call&);
Expected expect(World&, const msg::ListWaitlists&, const Call&);
// The lock that the first entry which fits should get, without an id. None if no entry fits.
std::optional<Order> next_offer(const World&, const Showing&, Time now);
bool owes_offer(const World&, Time now);
// Nobody takes seats of a showing while its list could have some.
void object_to_passing_waiters(const World&, const Showing&, Time now, Objections&);
// For an order that has just gone to another state.
void follow_offer(World&, const Order&);

// gap_rules.cpp: for the order as it would be, in the showings that the items name.
void object_to_single_gaps(const World&, const Order&, const std::vector<msg::Item>&, Time now,
                           Objections&);

// set_aside_rules.cpp
void set_places_aside(const World&, const msg::ShowingSeats&, const std::string& allocation,
                      Time now, Showing&, Objections&);
void end_allocation(Showing&, const std::string& name);
// One of the counts of a place: free, locked or sold.
using Tally = std::uint32_t msg::Counts::*;
Tally tally_of(OrderState);
// Follows one of the order's tickets, or all that it holds, in the counts of its allocation.
void recount_set_aside(World&, const Order&, const Ticket&, Tally from, Tally to);
void recount_set_aside(World&, const Order&, Tally from, Tally to);
// The place of one of the order's tickets is no longer its allocation's.
void make_public(World&, const Order&, const Place&, Tally standing);

}  // namespace usher::model
