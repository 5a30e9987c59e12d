// The signals and standard output of a command that runs until it is stopped. For the main thread.
#pragma once

#include <csignal>
#include <initializer_list>
#include <string_view>

#include "base/result.hpp"

namespace usher::cli {

// Leaves these signals to be waited for, also in threads that start later. It ignores SIGPIPE too,
// since a log that nobody reads must not end the process.
sigset_t block_signals(std::initializer_list<int> numbers);

// Writes whole lines to standard output, unbuffered, in pieces that a pipe takes whole. So a killed
// process leaves no part of a line there, unless that line is longer than PIPE_BUF. False if the
// reader has gone; with no lines, it only finds that out. SIGPIPE must be ignored.
Result<bool> write_lines(std::string_view lines);

}  // namespace usher::cli
