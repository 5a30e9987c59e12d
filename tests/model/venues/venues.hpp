// The rules of running venues: the programme, changes to many showings, moves, new plans, the door
// and longer stays.
#pragma once

#include "base/result.hpp"
#include "tests/model/selling/selling.hpp"

namespace usher::model {

// production_rules.cpp
Expected expect(World&, const msg::PutProduction&, const Call&);
Expected expect(World&, const msg::GetProduction&, const Call&);
Expected expect(World&, const msg::ListProductions&, const Call&);
Expected expect(World&, const msg::RetireProduction&, const Call&);
// Gives the request the end and the turnaround that its production implies.
void fill_in_production(const World&, Time now, msg::AddShowing&, Objections&);
// The showing takes today's title and details, but for those that it has of its own.
void inherit(const World&, Showing&);
// It also notes the showings that have ended while they were behind.
bool owes_inheritance(World&, Time now);

// price_list_rules.cpp
Expected expect(World&, const msg::PutPriceList&, const Call&);
Expected expect(World&, const msg::GetPriceList&, const Call&);
Expected expect(World&, const msg::ListPriceLists&, const Call&);
// Adds what the list has for the request's plan, which must exist.
void fill_in_price_list(const World&, msg::AddShowing&, Objections&);

// change_set_rules.cpp
Expected expect(World&, const msg::CheckChanges&, const Call&);
Expected expect(World&, const msg::StageChanges&, const Call&);
Expected expect(World&, const msg::CommitChanges&, const Call&);
Expected expect(World&, const msg::DropChanges&, const Call&);
Expected expect(World&, const msg::GetChangeSet&, const Call&);
// Whether a committed set is to change this showing next.
bool is_next_in_its_set(const World&, const std::string& showing);
bool owes_change_set_step(const World&, Time now);

// hall_rules.cpp
Expected expect(World&, const msg::ListHalls&, const Call&);
// The set that has a change to this showing left, or null.
const SetOfChanges* set_holding(const World&, const std::string& showing);
void object_to_hold(const World&, const std::string& showing, Objections&);
// The showings that are too near this one in its hall, each with the refusal that it causes. The
// changes `made_first` count as made, and those of other sets as both made and not.
std::vector<std::pair<Refused, msg::Showing>> clashes_of(
    const World&, const Showing&, const std::vector<WaitingChange>& made_first);
void object_to_clashes(const World&, const Showing&, Objections&);

// plan_change_rules.cpp
// The world once the request's showing has its new plan. None if it keeps the one that it has.
std::optional<World> with_new_plan(const World&, const msg::UpdateShowing&, const Call&,
                                   Objections&);
// What shows only once the rest of the request has been applied.
void object_to_new_plan(const World&, const Showing& before, const Showing& after, const Call&,
                        Objections&);
msg::PlanMatch describe_last_match(const World&, const Showing&);
// The seat's index after the showing's last change of plan, or before it with `back`, if it has
// one. `skipped` changes after that one are ignored.
std::optional<std::uint32_t> seat_across_change(const World&, const Showing&, std::uint32_t seat,
                                                bool back, std::size_t skipped = 0);
// A client that may hold another plan must not get other seats than it means.
void object_to_stale_seats(const World&, const Showing&, const std::vector<std::uint32_t>& seats,
                           std::uint32_t plan_id, Objections&);

// move_rules.cpp
Expected expect(World&, const msg::Move&, const Call&);
// Blocks the seat, or marks it to be if an order holds it.
void block_when_free(const World&, Showing&, std::uint32_t seat);
Result<void> block_freed(World&, const std::vector<Place>& marked);
Result<void> check_freed_are_blocked(const World&);

// door_rules.cpp
Expected expect(World&, const msg::ScanTicket&, const Call&);
Expected expect(World&, const msg::UnscanTicket&, const Call&);
Expected expect(World&, const msg::GetAttendance&, const Call&);
msg::Attendance attendance_of(const World&, const Showing&);

// stay_rules.cpp
Expected expect(World&, const msg::Extend&, const Call&);
Expected expect(World&, const msg::BookSeries&, const Call&);
// Whether the buyer is there at the booking's end, and has yet to be checked in to an extension.
bool stays_on(const World&, const Order&, Time now);

}  // namespace usher::model
