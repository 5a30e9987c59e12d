#include "client/cpp/transport/address.hpp"

#include <charconv>

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::client {

Result<Address> parse_address(std::string_view text, PortZero port_zero) {
  const Error wrong{fmt::format("'{}' is not an address: write it like {}", text, kDefaultAddress)};
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return wrong;
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find_first_of(":/") != std::string_view::npos) {
    return wrong;
  }
  Address address{std::string(host)};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + colon + 1, last, address.port);
  if (host.empty() || error != std::errc() || end != last) return wrong;
  if (address.port == 0 && port_zero == PortZero::refused) return wrong;
  return address;
}

Result<std::vector<Address>> parse_addresses(std::string_view text) {
  std::vector<Address> addresses;
  for (const std::string_view part : split(text, ',')) {
    USHER_TRY_LET(address, parse_address(part));
    addresses.push_back(address);
  }
  return addresses;
}

std::string to_string(const Address& address) {
  if (address.host.find(':') == std::string::npos) {
    return fmt::format("{}:{}", address.host, address.port);
  }
  return fmt::format("[{}]:{}", address.host, address.port);
}

}  // namespace usher::client
