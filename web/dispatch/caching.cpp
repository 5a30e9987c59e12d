#include "web/dispatch/caching.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <xxhash.h>
#include <zlib.h>

#include "base/split.hpp"

namespace usher::web {
namespace {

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
  return std::ranges::any_of(split(request.header("accept-encoding"), ','), [](auto choice) {
    const std::vector<std::string_view> parts = split(choice, ';');
    const bool is_ruled_out = parts.back().find_first_not_of("q=0.") == std::string_view::npos;
    return parts.front() == "gzip" && !is_ruled_out;
  });
}

}  // namespace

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
  const std::string_view known = request.header("if-none-match");
  if (known == "*" || known.find(reply.etag) != std::string_view::npos) {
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
