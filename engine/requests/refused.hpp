#pragma once

#include "base/result.hpp"
#include "schemas/messages.hpp"

namespace usher::engine {

using msg::Status;

struct Refused {
  Status status{};
  msg::Refusal facts;
};

template <class T>
using Checked = Result<T, Refused>;

}  // namespace usher::engine
