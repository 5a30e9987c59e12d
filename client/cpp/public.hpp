// The C++ client's public interface. It is installed as <usher/client.hpp>.
#pragma once

#include "base/random.hpp"
#include "client/cpp/client.hpp"
#include "client/cpp/event_feed.hpp"
#include "client/cpp/watched_map.hpp"
