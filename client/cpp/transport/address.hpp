#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace usher::client {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7400";

struct Address {
  std::string host;  // a name, or an IP address without brackets
  std::uint16_t port = 0;

  bool operator==(const Address&) const = default;
};

// To a listener, port 0 means any free port.
enum class PortZero { refused, allowed };

// Takes "HOST:PORT" or "[IPV6]:PORT".
Result<Address> parse_address(std::string_view text, PortZero port_zero = PortZero::refused);
// Takes one or more addresses with commas between them.
Result<std::vector<Address>> parse_addresses(std::string_view text);
std::string to_string(const Address& address);

}  // namespace usher::client
