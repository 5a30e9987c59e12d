// IP addresses, and which of them to believe. Pure functions.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace usher::web {

// An IPv4 address is kept in its IPv6 form, ::ffff:a.b.c.d.
using Ip = std::array<std::uint8_t, 16>;

std::optional<Ip> parse_ip(std::string_view text);
std::string format_ip(const Ip& ip);
bool is_loopback(const Ip& ip);
// What limits count by: an IPv4 address, or the /64 that one IPv6 customer has to choose from.
Ip subscriber_of(const Ip& ip);

struct IpRange {
  Ip first{};
  unsigned bits = 128;
};

// Takes an address, or a range like "10.0.0.0/8".
Result<IpRange> parse_ip_range(std::string_view text);
bool is_within(const Ip& ip, std::span<const IpRange> ranges);

// The last address on the way here that is not a trusted proxy's. Whatever stands before it in
// X-Forwarded-For may have been made up.
Ip caller_address(const Ip& peer, std::string_view forwarded_for, std::span<const IpRange> proxies);

}  // namespace usher::web
