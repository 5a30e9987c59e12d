// Beast's parser, writing straight into an HttpRequest. For one request, on one thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include <boost/beast/http/basic_parser.hpp>

#include "web/message.hpp"

namespace usher::web {

class RequestParser final : public boost::beast::http::basic_parser<true> {
 public:
  // The request must be empty, and outlive it.
  explicit RequestParser(HttpRequest& request) : request_(request) {}

  bool is_http_1_1() const { return version_ >= 11; }

 private:
  using Text = boost::beast::string_view;
  using Fault = boost::beast::error_code;

  void on_request_impl(boost::beast::http::verb /*verb*/, Text method, Text target, int version,
                       Fault& /*fault*/) override {
    request_.method.assign(method.data(), method.size());
    request_.target.assign(target.data(), target.size());
    version_ = version;
  }

  void on_field_impl(boost::beast::http::field /*field*/, Text name, Text value,
                     Fault& /*fault*/) override {
    // A trailer comes after the header has been checked, and must not add to it.
    if (!is_header_done()) request_.headers.add(name, value);
  }

  std::size_t on_body_impl(Text part, Fault& /*fault*/) override {
    request_.body.append(part.data(), part.size());
    return part.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text part, Fault& fault) override {
    return on_body_impl(part, fault);
  }

  void on_response_impl(int /*code*/, Text /*reason*/, int /*version*/, Fault& /*fault*/) override {
  }
  void on_header_impl(Fault& /*fault*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& length, Fault& /*fault*/) override {
    request_.body.reserve(length.value_or(0));
  }
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/,
                            Fault& /*fault*/) override {}
  void on_finish_impl(Fault& /*fault*/) override {}

  HttpRequest& request_;
  int version_ = 11;
};

}  // namespace usher::web
