#include "web/auth/buyer_tokens.hpp"

#include <algorithm>
#include <array>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/format.h>

#include "base/crypto.hpp"
#include "base/random.hpp"
#include "base/split.hpp"
#include "base/text.hpp"
#include "web/auth/keyed_hash.hpp"

namespace usher::web {
namespace {

constexpr std::string_view kGuestPrefix = "guest:";
constexpr std::chrono::days kGuestTime{365};
// The shop's clock may run ahead of ours, and its token is used the moment it is made.
constexpr double kLeewaySeconds = 30;
// In seconds this is the year 5138, and in milliseconds 1973.
constexpr double kLatestExpiry = 1e11;

std::string guest_key(const WebSettings& settings) {
  return keyed_hash(settings.jwt_secret, "usher guests");
}

// Only the holder of a guest's token knows its random id, and so only they can show the name
// theirs.
std::string guest_name(std::string_view token_id) {
  return std::string(kGuestPrefix) + to_string(derived_id("usher guests", token_id));
}

struct JwtAlgorithm {
  std::string_view name;
  Digest digest;
  // In base64.
  std::size_t signature_size;
};
constexpr std::array<JwtAlgorithm, 3> kJwtAlgorithms{
    {{"HS256", Digest::sha256, 43}, {"HS384", Digest::sha384, 64}, {"HS512", Digest::sha512, 86}}};

std::string jwt_signature(std::string_view key, std::string_view signed_part, Digest digest) {
  return to_base64url(keyed_hash(key, signed_part, digest));
}

Result<json::object> decode_jwt_part(std::string_view part) {
  json::error_code error;
  json::value value = json::parse(from_base64url(part).value_or(""), error);
  if (error || !value.is_object()) return Error{"the token is not a well-formed JWT"};
  return std::move(value.get_object());
}

Result<void> check_times(json::object& claims, Instant now) {
  const double seconds = static_cast<double>(to_ms(now)) / 1000;
  if (!claims["exp"].is_number()) return Error{"the token needs the claim exp, as a number"};
  if (seconds >= claims["exp"].to_number<double>()) return Error{"the token has expired"};
  for (const char* claim : {"exp", "nbf"}) {
    if (claims[claim].is_number() && claims[claim].to_number<double>() > kLatestExpiry) {
      return Error{fmt::format(
          "the token's {} must be in seconds since 1970, and not in milliseconds", claim)};
    }
  }
  const json::value& begins = claims["nbf"];
  if (begins.is_null()) return {};
  if (!begins.is_number() || seconds + kLeewaySeconds < begins.to_number<double>()) {
    return Error{"the token is not valid yet"};
  }
  return {};
}

Result<void> check_audience(const json::value& named, const std::string& ours) {
  if (named.is_null() && ours.empty()) return {};
  const auto is_ours = [&](const json::value& one) {
    return !ours.empty() && one.is_string() && std::string_view(one.get_string()) == ours;
  };
  if (named.is_array() ? std::ranges::any_of(named.get_array(), is_ours) : is_ours(named))
    return {};
  return Error{"the token's aud is not the gateway's --jwt-audience"};
}

Result<void> check_issuer(const json::value& named, const std::string& ours) {
  if (ours.empty() || named == json::value(ours)) return {};
  return Error{"the token's iss is not the gateway's --jwt-issuer"};
}

// Empty if the claim is absent. Some libraries write a user's id as a number.
Result<std::string> name_claim(json::object& claims, std::string_view claim) {
  const json::value& value = claims[claim];
  if (value.is_null()) return std::string();
  if (value.is_int64() || value.is_uint64()) return json::serialize(value);
  if (value.is_string() && value.get_string().size() <= kMaxNameBytes &&
      !has_control_characters(value.get_string())) {
    return std::string(value.get_string());
  }
  return Error{
      fmt::format("the token's {} must be text of at most {} bytes", claim, kMaxNameBytes)};
}

Result<Caller> read_buyer(json::object& claims, bool is_guest) {
  Caller caller{.kind = Caller::Kind::buyer, .is_guest = is_guest};
  // In OpenID Connect this claim is an object, which is not meant for us.
  if (claims["address"].is_object()) claims.erase("address");
  for (const auto& [claim, name] : {std::pair{"sub", &caller.buyer},
                                    {"device", &caller.device},
                                    {"identity", &caller.identity},
                                    {"address", &caller.address}}) {
    USHER_TRY_LET(value, name_claim(claims, claim));
    *name = std::move(value);
  }
  if (caller.buyer.empty()) return Error{"the token needs the claim sub, which names the buyer"};
  if (caller.buyer.starts_with(kGuestPrefix) != is_guest) {
    return Error{fmt::format("names that begin with {} are for guests", kGuestPrefix)};
  }
  return caller;
}

// Without a secret anyone can sign, so no claim is believed, and the name is worked out afresh.
Result<Caller> read_unsigned_guest(json::object& claims) {
  const json::string* token_id = claims["jti"].if_string();
  if (token_id != nullptr) {
    const std::string name = guest_name(*token_id);
    if (claims["sub"] == json::value(name)) {
      return Caller{.kind = Caller::Kind::buyer, .buyer = name, .is_guest = true};
    }
  }
  return Error{"the token is not a guest's"};
}

}  // namespace

bool looks_like_jwt(std::string_view token) {
  if (!token.starts_with("ey")) return false;
  // `find` takes many bytes at a step, and a token is long.
  int dots = 0;
  for (auto at = token.find('.'); at != std::string_view::npos; at = token.find('.', at + 1))
    ++dots;
  return dots == 2;
}

Result<SignedBuyer> verify_buyer_token(std::string_view token, const WebSettings& settings,
                                       Instant now) {
  const bool has_secret = !settings.jwt_secret.empty();
  if (!has_secret && !settings.guests) {
    return Error{"this gateway knows no buyers: give it USHER_JWT_SECRET or --guests"};
  }
  // Nothing in the token is read until its signature holds, so its length must tell the algorithm.
  const std::size_t last_dot = token.rfind('.');
  const std::string_view signature = token.substr(last_dot + 1);
  const auto algorithm =
      std::ranges::find(kJwtAlgorithms, signature.size(), &JwtAlgorithm::signature_size);
  if (algorithm == kJwtAlgorithms.end()) {
    return Error{"the token is not signed with HS256, HS384 or HS512"};
  }
  const auto is_signed_with = [&](std::string_view key) {
    return equal_in_constant_time(signature,
                                  jwt_signature(key, token.substr(0, last_dot), algorithm->digest));
  };
  const bool is_the_shops = has_secret && is_signed_with(settings.jwt_secret);
  if (!is_the_shops && !(settings.guests && is_signed_with(guest_key(settings)))) {
    return Error{"the token is not signed with an HMAC and this gateway's secret"};
  }

  const std::vector<std::string_view> parts = split(token, '.');
  if (parts.size() != 3) return Error{"the token is not a well-formed JWT"};
  USHER_TRY_LET(header, decode_jwt_part(parts[0]));
  if (header["alg"] != json::value(algorithm->name) || header.contains("crit")) {
    return Error{
        fmt::format("the token's header must have the alg {}, and no crit", algorithm->name)};
  }
  USHER_TRY_LET(claims, decode_jwt_part(parts[1]));
  USHER_TRY(check_times(claims, now));
  if (is_the_shops) {
    USHER_TRY(check_audience(claims["aud"], settings.jwt_audience));
    USHER_TRY(check_issuer(claims["iss"], settings.jwt_issuer));
  }
  USHER_TRY_LET(caller,
                has_secret ? read_buyer(claims, !is_the_shops) : read_unsigned_guest(claims));
  const auto expiry_ms = static_cast<std::int64_t>(claims["exp"].to_number<double>() * 1000);
  return SignedBuyer{std::move(caller), instant_from_ms(expiry_ms)};
}

Guest new_guest(const WebSettings& settings, Instant now) {
  const auto expiry = std::chrono::floor<std::chrono::seconds>(now + kGuestTime);
  const std::string token_id = to_string(SystemRandom().uuid());
  const std::string buyer = guest_name(token_id);
  const json::object claims{
      {"sub", buyer}, {"jti", token_id}, {"exp", expiry.time_since_epoch().count()}};
  const std::string signed_part =
      to_base64url(R"({"alg":"HS256","typ":"JWT"})") + '.' + to_base64url(json::serialize(claims));
  return {buyer,
          signed_part + '.' + jwt_signature(guest_key(settings), signed_part, Digest::sha256),
          expiry};
}

}  // namespace usher::web
