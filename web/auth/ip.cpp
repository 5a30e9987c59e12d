#include "web/auth/ip.hpp"

#include <algorithm>

#include <arpa/inet.h>
#include <fmt/format.h>

#include "base/split.hpp"
#include "client/cpp/transport/address.hpp"

namespace usher::web {
namespace {

constexpr Ip kIpv4Prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
constexpr unsigned kIpv4At = 12;

Ip first_bits(Ip ip, unsigned bits) {
  for (unsigned bit = bits; bit < 128; ++bit) ip[bit / 8] &= ~(0x80U >> bit % 8);
  return ip;
}

bool is_ipv4(const Ip& ip) {
  return std::equal(ip.begin(), ip.begin() + kIpv4At, kIpv4Prefix.begin());
}

// Some proxies add the port.
std::optional<Ip> parse_hop(std::string_view text) {
  if (const std::optional<Ip> ip = parse_ip(text)) return ip;
  const Result<client::Address> address = client::parse_address(text);
  return address ? parse_ip(address->host) : std::nullopt;
}

}  // namespace

std::optional<Ip> parse_ip(std::string_view text) {
  const std::string terminated(text);
  Ip ip = kIpv4Prefix;
  if (::inet_pton(AF_INET, terminated.c_str(), &ip[kIpv4At]) == 1) return ip;
  if (::inet_pton(AF_INET6, terminated.c_str(), ip.data()) == 1) return ip;
  return std::nullopt;
}

std::string format_ip(const Ip& ip) {
  if (is_ipv4(ip)) return fmt::format("{}.{}.{}.{}", ip[12], ip[13], ip[14], ip[15]);
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(AF_INET6, ip.data(), text.data(), text.size());
  return text.data();
}

bool is_loopback(const Ip& ip) {
  return is_ipv4(ip) ? ip[kIpv4At] == 127
                     : ip == Ip{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
}

Ip subscriber_of(const Ip& ip) { return is_ipv4(ip) ? ip : first_bits(ip, 64); }

Result<IpRange> parse_ip_range(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const std::optional<Ip> ip = parse_ip(parts.front());
  const unsigned width = parts.front().find(':') == std::string_view::npos ? 32 : 128;
  const std::optional<unsigned> bits = parts.size() == 1 ? width : parse_number<unsigned>(parts[1]);
  if (!ip || !bits || *bits > width || parts.size() > 2) {
    return Error{fmt::format("'{}' is not an IP address, or a range like 10.0.0.0/8", text)};
  }
  const unsigned all_bits = 128 - width + *bits;
  return IpRange{first_bits(*ip, all_bits), all_bits};
}

bool is_within(const Ip& ip, std::span<const IpRange> ranges) {
  return std::ranges::any_of(
      ranges, [&](const IpRange& range) { return first_bits(ip, range.bits) == range.first; });
}

Ip caller_address(const Ip& peer, std::string_view forwarded_for,
                  std::span<const IpRange> proxies) {
  Ip address = peer;
  while (!forwarded_for.empty() && is_within(address, proxies)) {
    const std::size_t comma = forwarded_for.rfind(',');
    const std::optional<Ip> hop = parse_hop(trim(forwarded_for.substr(comma + 1)));
    if (!hop) break;
    address = *hop;
    forwarded_for = forwarded_for.substr(0, comma == std::string_view::npos ? 0 : comma);
  }
  return address;
}

}  // namespace usher::web
