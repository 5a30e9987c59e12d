#include "cli/hall_drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include <fmt/format.h>

namespace usher::cli {
namespace {

constexpr std::size_t kMaxDrawnRows = 120;
constexpr std::size_t kScaledRows = 32;

// A character, and its ANSI colour.
struct Mark {
  char letter;
  int colour;
  std::string_view meaning;
};

// The first four are in the order of SeatState, and the next two in that of SeatKind.
constexpr std::array<Mark, 6> kSeatMarks{{{'.', 32, "free"},
                                          {'o', 33, "locked"},
                                          {'#', 31, "sold"},
                                          {'x', 90, "blocked"},
                                          {'a', 36, "free, accessible"},
                                          {'c', 35, "free, couple"}}};
constexpr std::array<Mark, 4> kShades{{{'.', 32, "all free"},
                                       {':', 32, "half or more free"},
                                       {'+', 33, "under half free"},
                                       {'#', 31, "none free"}}};

std::string painted(const Mark& mark, const Terminal& terminal) {
  if (!terminal.colour) return {mark.letter};
  return fmt::format("\x1b[{}m{}\x1b[0m", mark.colour, mark.letter);
}

std::string legend(std::span<const Mark> marks, const Terminal& terminal) {
  std::vector<std::string> parts;
  for (const Mark& mark : marks)
    parts.push_back(fmt::format("{} {}", painted(mark, terminal), mark.meaning));
  return fmt::format("\n{}\n", fmt::join(parts, "   "));
}

const Mark& seat_mark(const msg::Seat& seat, msg::SeatState state) {
  if (state == msg::SeatState::free && seat.kind == msg::SeatKind::accessible) return kSeatMarks[4];
  if (state == msg::SeatState::free && seat.kind == msg::SeatKind::couple) return kSeatMarks[5];
  return kSeatMarks.at(static_cast<std::size_t>(state));
}

struct DrawnRow {
  std::size_t first_seat = 0;
  // The column of each seat, in seat widths.
  std::vector<std::size_t> columns;
};

// Rows are straightened. Each is indented by its position, and has a space at every aisle.
std::vector<DrawnRow> straight_rows(std::span<const msg::Seat> seats) {
  double step = 0;
  for (std::size_t at = 0; at + 1 < seats.size() && step == 0; ++at) {
    if (seats[at].joins_next) step = std::abs(double{seats[at + 1].x} - seats[at].x);
  }
  std::vector<DrawnRow> rows;
  double left = 0;
  for (std::size_t at = 0; at < seats.size(); ++at) {
    const msg::Seat& seat = seats[at];
    const bool new_section = at == 0 || seat.section != seats[at - 1].section;
    if (new_section) {
      left = seat.x;
      for (std::size_t next = at; next < seats.size() && seats[next].section == seat.section;
           ++next) {
        left = std::min<double>(left, seats[next].x);
      }
    }
    const auto column =
        static_cast<std::size_t>(step == 0 ? 0 : std::min(std::round((seat.x - left) / step), 1e6));
    if (new_section || seat.row != seats[at - 1].row) {
      rows.push_back({at, {column}});
    } else {
      const std::size_t before = rows.back().columns.back();
      rows.back().columns.push_back(seats[at - 1].joins_next ? before + 1
                                                             : std::max(before + 2, column));
    }
  }
  return rows;
}

std::optional<std::string> draw_seats(std::span<const msg::Seat> seats,
                                      std::span<const msg::SeatState> states,
                                      const Terminal& terminal) {
  const std::vector<DrawnRow> rows = straight_rows(seats);
  std::size_t label_width = 0;
  std::size_t width = 0;
  for (const DrawnRow& row : rows) {
    label_width = std::max(label_width, display_width(seats[row.first_seat].row));
    width = std::max(width, row.columns.back() + 1);
  }
  const auto fits = [&](std::size_t cell) {
    return label_width + width * cell + 16 <= terminal.columns;
  };
  if (rows.size() > kMaxDrawnRows || !fits(1)) return std::nullopt;
  const std::size_t cell = fits(2) ? 2 : 1;

  std::string text;
  std::string_view section;
  for (const DrawnRow& row : rows) {
    const msg::Seat& first = seats[row.first_seat];
    if (first.section != section)
      text += fmt::format("{}{}\n", text.empty() ? "" : "\n", first.section);
    section = first.section;
    text += fmt::format("  {:>{}}  ", first.row, std::max<std::size_t>(label_width, 1));
    std::size_t used = 0;
    std::size_t seat = row.first_seat;
    for (const std::size_t column : row.columns) {
      text.append(column * cell - used, ' ');
      text += painted(seat_mark(seats[seat], states[seat]), terminal);
      used = column * cell + 1;
      ++seat;
    }
    text.append(width * cell - used, ' ');
    text += fmt::format("  {}-{}\n", first.number, seats[seat - 1].number);
  }
  return text + legend(kSeatMarks, terminal);
}

// Puts each seat in one of at most `most` equal bands along an axis. There are no more bands than
// distinct positions, or a regular hall would be drawn with empty stripes.
std::vector<std::size_t> bands(std::span<const msg::Seat> seats, float msg::Seat::* axis,
                               std::size_t most) {
  std::vector<double> places;
  for (const msg::Seat& seat : seats) places.push_back(seat.*axis);
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const auto count = static_cast<double>(std::min(most, places.size()));
  const double span = places.back() - places.front();
  std::vector<std::size_t> band;
  for (const msg::Seat& seat : seats) {
    const double share = span > 0 ? (seat.*axis - places.front()) / span : 0;
    band.push_back(static_cast<std::size_t>(std::min(share * count, count - 1)));
  }
  return band;
}

std::string draw_scaled(std::span<const msg::Seat> seats, std::span<const msg::SeatState> states,
                        const Terminal& terminal) {
  struct Cell {
    std::size_t seats = 0;
    std::size_t free = 0;
  };
  const auto columns = bands(seats, &msg::Seat::x, std::max<std::size_t>(terminal.columns, 12) - 4);
  const auto rows = bands(seats, &msg::Seat::y, kScaledRows);
  std::vector<std::vector<Cell>> grid(std::ranges::max(rows) + 1);
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    std::vector<Cell>& line = grid[rows[seat]];
    line.resize(std::max(line.size(), columns[seat] + 1));
    ++line[columns[seat]].seats;
    if (states[seat] == msg::SeatState::free) ++line[columns[seat]].free;
  }
  std::string text;
  for (const std::vector<Cell>& line : grid) {
    text += "  ";
    for (const Cell& cell : line) {
      std::size_t shade = 2 * cell.free >= cell.seats ? 1 : 2;
      if (cell.free == cell.seats) shade = 0;
      if (cell.free == 0) shade = 3;
      text += cell.seats == 0 ? " " : painted(kShades.at(shade), terminal);
    }
    text += '\n';
  }
  return fmt::format("{}\n{} seats, scaled down:{}", text, seats.size(), legend(kShades, terminal));
}

}  // namespace

std::size_t display_width(std::string_view text) {
  // fmt pads by display width but does not offer the measure. No text is wider than its bytes.
  const std::size_t field = text.size() + 1;
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

std::string draw_hall(std::span<const msg::Seat> seats, std::span<const msg::SeatState> states,
                      const Terminal& terminal) {
  const std::optional<std::string> drawing = draw_seats(seats, states, terminal);
  return drawing ? *drawing : draw_scaled(seats, states, terminal);
}

}  // namespace usher::cli
