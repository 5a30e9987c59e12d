#pragma once

#include <string_view>

#include "base/result.hpp"

namespace usher::cli {

// Standard output, unbuffered, for a command that another program reads as it runs.
class LineOutput {
 public:
  // From here on the process ignores SIGPIPE.
  LineOutput();

  // Writes whole lines in pieces that a pipe takes whole, so that a killed process leaves no part
  // of a line there, unless that line is longer than PIPE_BUF. False if the reader has gone. With
  // no lines, it only finds that out.
  Result<bool> write(std::string_view lines) const;

 private:
  int fd_;
};

}  // namespace usher::cli
