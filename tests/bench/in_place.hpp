// Lets a test hand a reply that it made up to code that reads replies in place.
#pragma once

#include "schemas/cpp/codec.hpp"
#include "schemas/views.hpp"

namespace usher::bench {

// The view lasts until this thread's next call.
inline msg::ReplyView in_place(const msg::Reply& reply) {
  thread_local msg::Encoder encoder;
  return msg::root_of<msg::ReplyView>(encoder.encode(reply));
}

}  // namespace usher::bench
