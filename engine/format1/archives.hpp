// Reads the archives of format 1, which 0.1.0 wrote. Any thread may call it.
#pragma once

#include "schemas/messages.hpp"

namespace usher::engine::format1 {

// Gives the orders in a page of a format 1 archive what 0.1.0 did not store: each ticket's share,
// and its part of the refunds that were made.
void add_shares(msg::ArchivePage& page);

}  // namespace usher::engine::format1
