#include "api/plans/draft_checks.hpp"

#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include "api/plans/decimals.hpp"
#include "api/plans/words.hpp"
#include "base/text.hpp"

namespace usher::api {
namespace {

// As the engine allows: enough for a section, a row and a number.
constexpr std::size_t kMaxIdBytes = 200;

Result<void> check_label(std::string_view what, const std::string& text,
                         std::size_t most = kMaxNameBytes) {
  if (has_control_characters(text)) {
    return Error{fmt::format("the {} has a control character; is --encoding right?", what)};
  }
  if (text.size() > most) {
    return Error{fmt::format("the {} '{:.40}…' is longer than {} bytes", what, text, most)};
  }
  if (text.find("\uFFFD") == std::string::npos) return {};
  return Error{fmt::format("the {} '{}' lost a letter when the file was converted", what, text)};
}

// Points into the draft, whose seats and areas must not move meanwhile.
class DraftChecker {
 public:
  explicit DraftChecker(Draft& draft) : draft_(draft) { ids_.reserve(draft.seats.size()); }

  Result<void> check(DraftSeat& next) {
    msg::Seat& seat = next.seat;
    if (seat.id.empty()) seat.id = joined_id({seat.section, seat.row, seat.number});
    if (seat.category.empty()) seat.category = "standard";
    USHER_TRY(check_spelling("section", seat.section, next.where));
    USHER_TRY(check_spelling("row", seat.row, next.where));
    USHER_TRY(check_spelling("category", seat.category, next.where));
    USHER_TRY(check_label("seat", seat.number));
    USHER_TRY(check_label("id", seat.id, kMaxIdBytes));
    if (seat.id.empty() || seat.id.find(',') != std::string::npos) {
      return Error{
          fmt::format("the id '{}' must be text without a comma, which separates seats", seat.id)};
    }
    if (const auto [first, is_new] = ids_.try_emplace(seat.id, next.where); !is_new) {
      return Error{fmt::format("seat {} is already on {}", seat.id, first->second)};
    }
    const DraftSeat* first = sections_.try_emplace(seat.section, &next).first->second;
    if (first->positioned == next.positioned) return {};
    return Error{fmt::format("give x and y for every seat of a section or for none; {} has {}",
                             first->where, first->positioned ? "them" : "none")};
  }

  Result<void> check(DraftArea& next) {
    if (next.area.category.empty()) next.area.category = "standard";
    USHER_TRY(check_spelling("area", next.area.name, next.where));
    USHER_TRY(check_spelling("category", next.area.category, next.where));
    const auto [first, is_new] = areas_.try_emplace(next.area.name, next.where);
    if (is_new) return {};
    return Error{fmt::format("area {} is already on {}", next.area.name, first->second)};
  }

 private:
  // A slip such as "stalls" among "Stalls" would silently split a row or a price category.
  Result<void> check_spelling(std::string_view what, const std::string& name,
                              std::string_view where) {
    USHER_TRY(check_label(what, name));
    const std::string stem = folded(name.substr(0, name.find_last_not_of('.') + 1));
    const auto& [spelling, first] =
        spellings_.try_emplace(what.front() + stem, name, where).first->second;
    if (spelling == name || warned_) return {};
    Error slip{fmt::format("the {} '{}' is written '{}' on {}: spell them alike, or rename one",
                           what, name, spelling, first)};
    if (!draft_.generated) return slip;
    draft_.warnings.push_back(fmt::format("{}: {}", where, slip.message));
    warned_ = true;
    return {};
  }

  Draft& draft_;
  // Where each was first seen.
  std::unordered_map<std::string_view, std::string_view> ids_;
  std::unordered_map<std::string_view, std::string_view> areas_;
  std::unordered_map<std::string_view, const DraftSeat*> sections_;
  // By the initial of what is named and the folded name: the first spelling, and where it is.
  std::unordered_map<std::string, std::pair<std::string_view, std::string_view>> spellings_;
  bool warned_ = false;
};

}  // namespace

Result<void> complete_and_check(Draft& draft) {
  if (draft.seats.empty() && draft.areas.empty()) return Error{"has no seats and no areas"};
  DraftChecker checker(draft);
  const auto check_all = [&](auto& entries) -> Result<void> {
    for (auto& entry : entries) {
      if (const Result<void> checked = checker.check(entry); !checked) {
        return Error{fmt::format("{}: {}", entry.where, checked.error().message)};
      }
    }
    return {};
  };
  USHER_TRY(check_all(draft.seats));
  return check_all(draft.areas);
}

Result<void> check_laid_out(const Draft& draft) {
  bool second_of_pair = false;
  for (std::size_t at = 0; at < draft.seats.size(); ++at) {
    const msg::Seat& seat = draft.seats[at].seat;
    const std::string& where = draft.seats[at].where;
    if (std::abs(seat.x) > kMaxCoordinate || std::abs(seat.y) > kMaxCoordinate) {
      return Error{fmt::format("{}: the position of seat {} is out of range", where, seat.id)};
    }
    const bool first_of_pair = seat.kind == msg::SeatKind::couple && !second_of_pair;
    if (first_of_pair && (!seat.joins_next || draft.seats[at + 1].seat.kind != seat.kind)) {
      return Error{fmt::format(
          "{}: the couple seat {} has no partner: couple seats come in twos, with no aisle between",
          where, seat.id)};
    }
    second_of_pair = first_of_pair;
  }
  return {};
}

}  // namespace usher::api
