// Plans: immutable layouts that showings share.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/limits.hpp"
#include "engine/plans/seating.hpp"
#include "engine/types.hpp"

namespace usher::engine {

struct PlanSeat {
  std::string id;
  std::string section;
  std::string row;
  std::string number;
  std::uint16_t category = 0;  // an index into Layout::categories
  msg::SeatKind kind{};
  float x = 0;
  float y = 0;
  bool joins_next = false;

  bool operator==(const PlanSeat&) const = default;
};
BOOST_DESCRIBE_STRUCT(PlanSeat, (), (id, section, row, number, category, kind, x, y, joins_next))

struct PlanArea {
  std::string name;
  std::uint16_t category = 0;
  std::uint32_t capacity = 0;

  bool operator==(const PlanArea&) const = default;
};
BOOST_DESCRIBE_STRUCT(PlanArea, (), (name, category, capacity))

struct Layout {
  std::vector<std::string> categories;
  std::vector<PlanSeat> seats;
  std::vector<PlanArea> areas;
  float focus_x = 0;
  float focus_y = 0;

  bool operator==(const Layout&) const = default;
};
BOOST_DESCRIBE_STRUCT(Layout, (), (categories, seats, areas, focus_x, focus_y))

// Says what makes a layout unfit to store, if anything does.
Result<void> check_layout(const Layout& layout);

msg::Seat describe_seat(const Layout& layout, const PlanSeat& seat);

// What stays of seats that were filed: enough to read the orders that had them.
struct FiledSeats {
  Sequence archive = 0;
  std::vector<std::uint16_t> categories;
};
BOOST_DESCRIBE_STRUCT(FiledSeats, (), (archive, categories))

// A layout with all that follows from it. It needs no state, so any thread may make one.
struct IndexedLayout {
  // The layout must have passed check_layout.
  explicit IndexedLayout(Layout checked, const FiledSeats& filed = {});
  IndexedLayout(const IndexedLayout&) = delete;
  IndexedLayout& operator=(const IndexedLayout&) = delete;

  Layout layout;
  Seating seating;
  // A dense copy, so that pricing a seat does not load its labels.
  std::vector<std::uint16_t> seat_categories;
  std::size_t seat_bytes = 0;
};

// All the work of an import that grows with its seats, done ahead by any thread.
struct PreparedPlan : std::enable_shared_from_this<PreparedPlan> {
  // With this, the others are empty.
  std::optional<Refused> refusal;
  // It passes to the state that imports it.
  std::shared_ptr<IndexedLayout> indexed;
  // The layout as a record holds it.
  Bytes encoded;
};

std::shared_ptr<const PreparedPlan> prepare_plan(const msg::ImportPlan& request,
                                                 const EngineLimits& limits);

class StoredPlan {
 public:
  StoredPlan(PlanId id, const Name& name, std::shared_ptr<IndexedLayout> indexed,
             std::vector<Name> venues = {}, Sequence archive = 0)
      : id_(id),
        name_(name),
        indexed_(std::move(indexed)),
        venues_(std::move(venues)),
        archive_(archive) {}
  StoredPlan(const StoredPlan&) = delete;
  StoredPlan& operator=(const StoredPlan&) = delete;

  PlanId id() const { return id_; }
  const Name& name() const { return name_; }
  // Those of the token that imported it; none if that was for all.
  const std::vector<Name>& venues() const { return venues_; }
  const Layout& layout() const { return indexed_->layout; }
  const Seating& seating() const { return indexed_->seating; }
  std::uint32_t seat_count() const {
    return static_cast<std::uint32_t>(indexed_->seat_categories.size());
  }

  // If so, only emptied showings have it, and its layout and its seating have no seats.
  bool is_filed() const { return archive_ != 0; }
  Sequence archive() const { return archive_; }
  FiledSeats filed_seats() const {
    return is_filed() ? FiledSeats{archive_, indexed_->seat_categories} : FiledSeats{};
  }
  // The memory that filing it frees, and the rest.
  std::size_t seat_bytes() const { return indexed_->seat_bytes; }
  std::size_t other_bytes() const;

  bool has(Place place) const {
    return place.index() <
           (place.is_seat() ? indexed_->seat_categories.size() : layout().areas.size());
  }
  std::optional<Place> find_area(std::string_view name) const;
  std::uint16_t category_of(Place place) const {
    return place.is_seat() ? indexed_->seat_categories[place.index()]
                           : layout().areas[place.index()].category;
  }
  // A seat's id or an area's name.
  const std::string& label_of(Place place) const;

 private:
  friend class Plans;

  PlanId id_;
  Name name_;
  std::shared_ptr<IndexedLayout> indexed_;
  std::vector<Name> venues_;
  Sequence archive_;
  std::size_t showings_ = 0;  // that are not emptied
};

// Every plan that was ever imported. A Plan never moves.
class Plans {
 public:
  const StoredPlan* find(PlanId id) const;
  // The latest plan of that name.
  const StoredPlan* find(std::string_view name) const;
  PlanId next_id() const { return static_cast<PlanId>(plans_.size() + 1); }
  const std::deque<StoredPlan>& all() const { return plans_; }
  const std::map<std::string, PlanId, std::less<>>& latest() const { return latest_; }

  // Those that were replaced, that no showing needs any longer, and that have seats to file.
  const std::set<PlanId>& unused() const { return unused_; }
  std::size_t unused_bytes() const { return unused_bytes_; }
  std::size_t bytes() const { return bytes_; }

  // Checks and indexes the layout.
  Result<void> add(PlanId id, const Name& name, Layout layout, std::vector<Name> venues,
                   const FiledSeats& filed = {});
  Result<void> add(PlanId id, const Name& name, std::shared_ptr<IndexedLayout> indexed,
                   std::vector<Name> venues, Sequence archive = 0);
  // A showing has it from the first until the second, when it is emptied.
  void use(PlanId id);
  void release(PlanId id);
  // The plan must be unused.
  std::vector<PlanSeat> take_seats(PlanId id, Sequence archive);

 private:
  StoredPlan& at(PlanId id) { return plans_.at(static_cast<std::size_t>(id) - 1); }
  void note_if_unused(const StoredPlan& plan);
  void note_as_needed(const StoredPlan& plan);

  std::set<PlanId> unused_;
  std::size_t unused_bytes_ = 0;
  std::size_t bytes_ = 0;
  std::deque<StoredPlan> plans_;
  std::map<std::string, PlanId, std::less<>> latest_;
};

struct PlanImported {
  static constexpr DecisionType kType{1, "plan_imported"};
  PlanId plan_id{};
  Name name;
  Layout layout;
  Name by;
  std::vector<Name> venues;  // as in StoredPlan
  // From decide() until the record is written, this stands in place of the layout.
  std::shared_ptr<const PreparedPlan> prepared = nullptr;
};
USHER_DECISION(PlanImported, (plan_id, name, layout, by, venues))

class Writer;
// Writes its fields, whichever form its layout has.
void write_import(Writer& writer, const PlanImported& decision);

// Finds the parts of a plan by the names that people type. The stored spelling wins, and a name
// that could be two is refused with the candidates.

Checked<Place> find_area(const StoredPlan& plan, std::string_view typed);
// An index into Layout::categories.
Checked<std::uint32_t> find_category(const StoredPlan& plan, std::string_view typed);
// As Seating::find_section.
Checked<std::uint32_t> find_section(const StoredPlan& plan, std::string_view typed);

}  // namespace usher::engine
