// What an order stores of its tickets' scans.
#pragma once

#include <cstdint>

#include "engine/types.hpp"

namespace usher::engine {

// A ticket's admission. One that is undone is kept, so that a late resend of the scan, or of its
// undoing, is known for one.
struct Scan {
  std::uint16_t serial = 0;
  ScanId id;
  Instant at;
  ScanId undone_by;

  bool stands() const { return undone_by.uuid.is_nil(); }
};
BOOST_DESCRIBE_STRUCT(Scan, (), (serial, id, at, undone_by))

}  // namespace usher::engine
