#include "web/message.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <xxhash.h>
#include <zlib.h>

#include "api/json_text.hpp"
#include "base/split.hpp"
#include "base/text.hpp"

namespace usher::web {
namespace {

int http_status(const client::Failure& failure) {
  using enum msg::Status;
  if (failure.kind == client::Failure::Kind::not_done) return 503;
  if (failure.kind == client::Failure::Kind::outcome_unknown) return 504;
  switch (failure.status) {
    case invalid_request:
    case no_seats:
    case repeated_seat:
    case invalid_quantity:
    case invalid_amount:
    case invalid_plan:
      return 400;
    case not_owner:
    case banned:
    case not_admitted:
    case door_only:
      return 403;
    case not_in_queue:
      return 404;
    case frame_too_large:
      return 413;
    case rate_limited:
      return 429;
    case internal_error:
    case malformed_frame:
    case unsupported_version:
    case unknown_operation:
    case tls_required:
      return 502;
    case busy:
    case at_capacity:
    case too_many_connections:
    case not_leader:
    case no_quorum:
      return 503;
    default:
      return failure.name().starts_with("unknown_") ? 404 : 409;
  }
}

// A message may quote a bad argument, and JSON must stay UTF-8.
std::string as_utf8(std::string_view message) {
  std::string text(message);
  if (is_utf8(text)) return text;
  std::ranges::replace_if(text, [](unsigned char byte) { return byte > '~'; }, '?');
  return text;
}

HttpReply problem_for(const api::Problem& cause) {
  if (!cause.failure) return HttpReply::problem(400, "invalid_request", cause.message, cause.facts);
  const client::Failure& failure = *cause.failure;
  // The engine knew the token when it was greeted, so it is the role that is lacking.
  if (failure.is(msg::Status::unauthorized)) return forbidden(cause.message);
  json::object facts = cause.facts;
  if (failure.facts.retry_after_ms > 0) facts["retry_after_ms"] = failure.facts.retry_after_ms;
  HttpReply reply = HttpReply::problem(http_status(failure), failure.name(), cause.message, facts);
  if (failure.kind == client::Failure::Kind::outcome_unknown) reply.resend_with = cause.facts;
  return reply;
}

HttpReply success(const json::object& object) {
  std::string text = api::json_text(object);
  if (!object.contains("status")) {
    text.insert(1, object.empty() ? R"("status":"ok")" : R"("status":"ok",)");
  }
  return HttpReply::content("application/json", std::move(text));
}

// A smaller body fits a packet or two as it is.
constexpr std::size_t kLeastCompressedBytes = 2048;

std::string etag_of(std::string_view body) {
  const XXH128_hash_t hash = XXH3_128bits(body.data(), body.size());
  return fmt::format(R"("{:016x}{:016x}")", hash.high64, hash.low64);
}

// Null unless it saves something.
SharedText gzip(const std::string& body, int level) {
  constexpr int kWindowWithGzipHeader = 15 + 16;
  z_stream stream{};
  if (body.size() < kLeastCompressedBytes || body.size() > UINT32_MAX ||
      deflateInit2(&stream, level, Z_DEFLATED, kWindowWithGzipHeader, 8, Z_DEFAULT_STRATEGY) !=
          Z_OK) {
    return nullptr;
  }
  std::string packed(body.size(), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(body.data()));
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = stream.avail_out = static_cast<uInt>(body.size());
  const bool fits = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  packed.resize(stream.total_out);
  packed.shrink_to_fit();
  deflateEnd(&stream);
  return fits ? std::make_shared<const std::string>(std::move(packed)) : nullptr;
}

bool accepts_gzip(const HttpRequest& request) {
  for (const char* choice : {"gzip", "x-gzip", "*"}) {
    if (const std::optional<bool> is_taken = request.accepts("accept-encoding", choice))
      return *is_taken;
  }
  return false;
}

bool is_zero_weight(std::string_view parameter) {
  return is_keyword(parameter.substr(0, 2), "q=") &&
         parse_number<double>(parameter.substr(2)) == 0.0;
}

}  // namespace

std::optional<bool> HttpRequest::accepts(std::string_view name, std::string_view choice) const {
  const std::string listed = headers.joined(name);
  if (listed.empty()) return std::nullopt;
  for (const std::string_view element : split(listed, ',')) {
    const std::vector<std::string_view> parts = split(element, ';');
    if (is_keyword(parts.front(), choice)) return std::ranges::none_of(parts, is_zero_weight);
  }
  return std::nullopt;
}

void HttpRequest::clear() {
  constexpr std::size_t kMostKeptBytes = 256;
  for (std::string* text : {&method, &target, &body}) {
    text->clear();
    if (text->capacity() > kMostKeptBytes) text->shrink_to_fit();
  }
  headers.clear();
  address = {};
}

bool is_keyword(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, to_lower);
}

HttpReply::HttpReply(const json::object& object) : HttpReply(success(object)) {}
HttpReply::HttpReply(const api::Response& response)
    : HttpReply(response ? success(*response) : problem_for(response.error())) {}
HttpReply::HttpReply(const api::Problem& cause) : HttpReply(problem_for(cause)) {}
HttpReply::HttpReply(const client::Failure& failure) : HttpReply(problem_for(failure)) {}
HttpReply::HttpReply(const Error& error) : HttpReply(problem_for(error)) {}

HttpReply HttpReply::content(std::string_view type, std::string bytes) {
  HttpReply reply;
  reply.content_type = type;
  reply.body = std::make_shared<const std::string>(std::move(bytes));
  return reply;
}

HttpReply HttpReply::problem(int status, std::string_view code, std::string_view detail,
                             const json::object& facts) {
  std::string title(code);
  std::ranges::replace(title, '_', ' ');
  title.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(title.front())));
  json::object document{{"type", "urn:usher:" + std::string(code)},
                        {"title", title},
                        {"status", status},
                        {"code", code},
                        {"detail", as_utf8(detail)}};
  document.insert(facts.begin(), facts.end());

  HttpReply reply = content("application/problem+json", api::json_text(document));
  reply.status = status;
  if (status == 401) reply.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 429 || status == 503) {
    const json::value* wait = facts.if_contains("retry_after_ms");
    const std::int64_t wait_ms = wait != nullptr ? wait->to_number<std::int64_t>() : 1;
    reply.headers.emplace_back("Retry-After", std::to_string((wait_ms + 999) / 1000));
  }
  return reply;
}

HttpReply HttpReply::with(std::string name, std::string value) && {
  headers.emplace_back(std::move(name), std::move(value));
  return std::move(*this);
}

HttpReply busy(std::string_view detail) { return HttpReply::problem(503, "busy", detail); }
HttpReply forbidden(std::string_view detail) {
  return HttpReply::problem(403, "forbidden", detail);
}

HttpReply prepared(HttpReply reply) {
  reply.etag = etag_of(*reply.body);
  reply.compressed = gzip(*reply.body, Z_DEFAULT_COMPRESSION);
  return reply;
}

HttpReply negotiated(const HttpRequest& request, HttpReply reply) {
  const bool is_prepared = !reply.etag.empty();
  if (!is_prepared) reply.etag = etag_of(*reply.body);
  // Weak, because it is the same with and without compression.
  reply.headers.emplace_back("ETag", "W/" + reply.etag);
  reply.headers.emplace_back("Vary", "Accept-Encoding, Authorization");
  const std::string known = request.headers.joined("if-none-match");
  if (known == "*" || known.find(reply.etag) != std::string::npos) {
    reply.status = 304;
    reply.body = nullptr;
  } else if (accepts_gzip(request)) {
    if (!is_prepared) reply.compressed = gzip(*reply.body, Z_BEST_SPEED);
    if (reply.compressed) {
      reply.body = reply.compressed;
      reply.headers.emplace_back("Content-Encoding", "gzip");
    }
  }
  return reply;
}

}  // namespace usher::web
