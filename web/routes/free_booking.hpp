#pragma once

#include "web/route.hpp"

namespace usher::web {

// Runs `book` for a buyer, unless a ticket would have a price.
Reply book_if_free(const api::Operation& book, Call& call);

}  // namespace usher::web
