#include "web/webhooks/url.hpp"

#include <algorithm>
#include <cstddef>

namespace usher::webhooks {

Result<Url> parse_url(std::string_view text) {
  const Error wrong{"write the URL like https://shop.example/hooks or http://127.0.0.1:8000/hooks"};
  Url url{.is_https = text.starts_with("https://")};
  if (!url.is_https && !text.starts_with("http://")) return wrong;
  if (!std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    return Error{"the URL has a space or a character beyond ASCII: percent-encode it"};
  }
  text = text.substr(0, text.find('#')).substr(text.find("//") + 2);
  const std::size_t end = std::min(text.find_first_of("/?"), text.size());
  url.authority = text.substr(0, end);
  url.target = text.substr(end);
  if (!url.target.starts_with('/')) url.target.insert(0, "/");
  if (url.authority.find('@') != std::string::npos) {
    return Error{"leave the user and password out of the URL: the signature shows who sends"};
  }
  const bool has_port =
      url.authority.find(':') != std::string::npos && !url.authority.ends_with(']');
  const std::string usual_port = url.is_https ? ":443" : ":80";
  const auto address = client::parse_address(has_port ? url.authority : url.authority + usual_port);
  if (!address) return wrong;
  url.address = *address;
  return url;
}

}  // namespace usher::webhooks
