#include "cli/views/hall_drawing.hpp"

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
struct Glyph {
  char letter;
  int colour;
  std::string_view meaning;
};

// The first four are in the order of SeatState, and the next two in that of SeatKind.
constexpr std::array<Glyph, 6> kSeatGlyphs{{{'.', 32, "free"},
                                            {'o', 33, "locked"},
                                            {'#', 31, "sold"},
                                            {'x', 90, "blocked"},
                                            {'a', 36, "free, accessible"},
                                            {'c', 35, "free, couple"}}};
constexpr std::array<Glyph, 4> kShades{{{'.', 32, "all free"},
                                        {':', 32, "half or more free"},
                                        {'+', 33, "under half free"},
                                        {'#', 31, "none free"}}};

std::string painted(const Glyph& glyph, const Terminal& terminal) {
  if (!terminal.colour) return {glyph.letter};
  return fmt::format("\x1b[{}m{}\x1b[0m", glyph.colour, glyph.letter);
}

std::string legend(std::span<const Glyph> glyphs, const Terminal& terminal) {
  std::vector<std::string> parts;
  for (const Glyph& glyph : glyphs)
    parts.push_back(fmt::format("{} {}", painted(glyph, terminal), glyph.meaning));
  return fmt::format("\n{}\n", fmt::join(parts, "   "));
}

const Glyph& seat_glyph(const msg::Seat& seat, msg::SeatState state) {
  if (state == msg::SeatState::free && seat.kind == msg::SeatKind::accessible)
    return kSeatGlyphs[4];
  if (state == msg::SeatState::free && seat.kind == msg::SeatKind::couple) return kSeatGlyphs[5];
  return kSeatGlyphs.at(static_cast<std::size_t>(state));
}

struct DrawnSeat {
  std::size_t index = 0;
  // In seat widths.
  std::size_t column = 0;
};

// From left to right.
using DrawnRow = std::vector<DrawnSeat>;

double distance_between(const msg::Seat& one, const msg::Seat& other) {
  return std::hypot(double{one.x} - other.x, double{one.y} - other.y);
}

// The median distance between neighbours, or 0.
double seat_width(std::span<const msg::Seat> seats) {
  std::vector<double> steps;
  for (std::size_t at = 0; at + 1 < seats.size(); ++at) {
    if (seats[at].joins_next) steps.push_back(distance_between(seats[at], seats[at + 1]));
  }
  std::ranges::sort(steps);
  return steps.empty() ? 0 : steps[steps.size() / 2];
}

// The index after the seats that share a label with the first.
std::size_t end_of(std::span<const msg::Seat> seats, std::size_t first,
                   std::string msg::Seat::* label) {
  std::size_t end = first;
  while (end < seats.size() && seats[end].*label == seats[first].*label) ++end;
  return end;
}

// Rows are straightened. Each is indented by its position, and has a space at every aisle.
std::vector<DrawnRow> straight_rows(std::span<const msg::Seat> seats) {
  const double width = seat_width(seats);
  const auto in_seats = [&](double distance) {
    return static_cast<std::size_t>(width == 0 ? 0 : std::min(std::round(distance / width), 1e6));
  };
  std::vector<DrawnRow> rows;
  for (std::size_t first = 0; first < seats.size();) {
    const auto to_section_end = seats.first(end_of(seats, first, &msg::Seat::section));
    const double left =
        std::ranges::min_element(to_section_end.subspan(first), {}, &msg::Seat::x)->x;
    while (first < to_section_end.size()) {
      const std::size_t end = end_of(to_section_end, first, &msg::Seat::row);
      const bool leftward = seats[end - 1].x < seats[first].x;
      const std::size_t start = leftward ? end - 1 : first;
      DrawnRow& row = rows.emplace_back(1, DrawnSeat{start, in_seats(seats[start].x - left)});
      while (row.size() < end - first) {
        const auto [before, column] = row.back();
        const std::size_t next = leftward ? before - 1 : before + 1;
        const std::size_t gap = in_seats(distance_between(seats[before], seats[next]));
        const bool joined = seats[std::min(before, next)].joins_next;
        row.push_back({next, column + (joined ? 1 : std::max<std::size_t>(gap, 2))});
      }
      first = end;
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
    label_width = std::max(label_width, display_width(seats[row.front().index].row));
    width = std::max(width, row.back().column + 1);
  }
  const auto fits = [&](std::size_t cell) {
    return label_width + width * cell + 16 <= terminal.columns;
  };
  if (rows.size() > kMaxDrawnRows || !fits(1)) return std::nullopt;
  const std::size_t cell = fits(2) ? 2 : 1;

  std::string text;
  std::string_view section;
  for (const DrawnRow& row : rows) {
    const msg::Seat& first = seats[row.front().index];
    if (first.section != section)
      text += fmt::format("{}{}\n", text.empty() ? "" : "\n", first.section);
    section = first.section;
    text += fmt::format("  {:>{}}  ", first.row, std::max<std::size_t>(label_width, 1));
    std::size_t used = 0;
    for (const auto [seat, column] : row) {
      text.append(column * cell - used, ' ');
      text += painted(seat_glyph(seats[seat], states[seat]), terminal);
      used = column * cell + 1;
    }
    text.append(width * cell - used, ' ');
    const std::string& last = seats[row.back().index].number;
    const bool hyphenated = (first.number + last).find('-') != std::string::npos;
    text += fmt::format("  {}{}{}\n", first.number, hyphenated ? " to " : "-", last);
  }
  return text + legend(kSeatGlyphs, terminal);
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

std::string state_glyph(msg::SeatState state, const Terminal& terminal) {
  return painted(kSeatGlyphs.at(static_cast<std::size_t>(state)), terminal);
}

std::string state_legend(const Terminal& terminal) {
  return legend(std::span(kSeatGlyphs).first(4), terminal);
}

std::string draw_hall(std::span<const msg::Seat> seats, std::span<const msg::SeatState> states,
                      const Terminal& terminal) {
  const std::optional<std::string> drawing = draw_seats(seats, states, terminal);
  return drawing ? *drawing : draw_scaled(seats, states, terminal);
}

}  // namespace usher::cli
