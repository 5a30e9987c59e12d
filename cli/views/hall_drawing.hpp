// Seats as characters on a terminal. Pure functions, for any thread.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "schemas/messages.hpp"

namespace usher::cli {

struct Terminal {
  std::size_t columns = 100;
  bool colour = false;
};

// The columns that the text takes on a terminal, where a Chinese character takes two.
std::size_t display_width(std::string_view text);

// The one character that stands for a state, and a line that explains all four.
std::string state_glyph(msg::SeatState state, const Terminal& terminal);
std::string state_legend(const Terminal& terminal);

// Draws a hall with its legend: seat by seat if it fits, and otherwise scaled down, with a shade
// for how full each part is. There is one state for each seat, and at least one seat.
std::string draw_hall(std::span<const msg::Seat> seats, std::span<const msg::SeatState> states,
                      const Terminal& terminal);

}  // namespace usher::cli
