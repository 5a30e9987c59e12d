// The first part of the story. It is written out, because it must have every kind of decision, and
// a crowd would need thousands of requests to come upon them all.
#pragma once

#include <functional>

#include "base/time.hpp"
#include "schemas/messages.hpp"

namespace usher::fuzz {

// Lets the time pass, runs the timers and then the request, and returns the answer. A pause
// below zero is a wall clock that was set back.
using Ask = std::function<msg::Answer(Duration pause, msg::Operation request)>;

// Starts from an empty store. What it leaves fills every section of a snapshot.
void play_script(const Ask& ask);

}  // namespace usher::fuzz
