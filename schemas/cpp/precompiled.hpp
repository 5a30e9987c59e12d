// Compiled once for all that use the messages.
#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/enums.hpp"
