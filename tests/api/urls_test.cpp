#include "api/urls.hpp"

#include <gmock/gmock.h>

namespace usher::api {
namespace {

using ::testing::HasSubstr;

TEST(RequestTargets, KeepAnEncodedSlashWithinItsSegment) {
  using Segments = std::vector<std::string>;
  EXPECT_EQ(parse_target("/v1/showings/east%2F2030-01-12%2F02:00+01:00/map")->segments,
            (Segments{"v1", "showings", "east/2030-01-12/02:00+01:00", "map"}));
  EXPECT_EQ(parse_target("/阅览室[2]/%E4%B8%9C|%25?a=/b")->segments,
            (Segments{"阅览室[2]", "东|%"}));
  EXPECT_EQ(parse_target("/")->segments, Segments{});
  EXPECT_EQ(parse_target("/?a")->segments, Segments{});
  EXPECT_EQ(parse_target("/a//b/")->segments, (Segments{"a", "", "b", ""}));
  EXPECT_EQ(parse_target("//a")->segments, (Segments{"", "a"}));
}

TEST(RequestTargets, TakeAQueryAsBrowsersAndCurlSendIt) {
  EXPECT_EQ(*parse_target("/?title=Swan+Lake%2B&a[]=天鹅|{湖}^&&set=k=v?&bare&%41=%26&")->query,
            (UrlQuery{{"title", "Swan Lake+"},
                      {"a[]", "天鹅|{湖}^"},
                      {"set", "k=v?"},
                      {"bare", ""},
                      {"A", "&"}}));
  EXPECT_EQ(*parse_target("/a?")->query, UrlQuery{});
  EXPECT_EQ(*parse_target("/a")->query, UrlQuery{});
}

TEST(RequestTargets, MayBeWholeUrls) {
  EXPECT_THAT(parse_target("HTTP://shop.example:80/v1/a%2Fb")->segments,
              ::testing::ElementsAre("v1", "a/b"));
  EXPECT_EQ(*parse_target("https://[::1]?a=/b")->query, (UrlQuery{{"a", "/b"}}));
  for (const char* bad : {"ftp://a/b", "http", "http:///a", "http://li@a/", "a.example:80"}) {
    EXPECT_FALSE(parse_target(bad)) << bad;
  }
}

TEST(RequestTargets, SayWhyAPathIsRefused) {
  EXPECT_THAT(parse_target("*").error().message, HasSubstr("begin with /"));
  EXPECT_THAT(parse_target("/%ff").error().message, HasSubstr("UTF-8"));
  for (const char* stray : {"/100%", "/%f", "/%zz/a", "/a%4?b"}) {
    EXPECT_THAT(parse_target(stray).error().message, HasSubstr("hexadecimal")) << stray;
  }
}

TEST(RequestTargets, KeepTheirPathIfOnlyTheQueryIsBad) {
  const auto target = parse_target("/showing?off=10%");
  EXPECT_THAT(target->segments, ::testing::ElementsAre("showing"));
  EXPECT_THAT(target->query.error().message, HasSubstr("hexadecimal"));
  EXPECT_THAT(parse_target("/showing?from=%D6%D0")->query.error().message, HasSubstr("UTF-8"));
}

TEST(HttpUrls, GiveAnAddressAndATarget) {
  const auto parts = [](std::string_view text) {
    const HttpUrl url = *parse_url(text);
    return to_string(url.address) + ' ' + url.authority + ' ' + url.target;
  };
  EXPECT_EQ(parts("https://shop.example"), "shop.example:443 shop.example /");
  EXPECT_EQ(parts("http://shop.example?k=a%2F+#top"), "shop.example:80 shop.example /?k=a%2F+");
  EXPECT_EQ(parts("http://[::1]:8000/a@b?c[]=|"), "[::1]:8000 [::1]:8000 /a@b?c%5B%5D=%7C");
  EXPECT_EQ(parts("http://127.0.0.1:81/hooks"), "127.0.0.1:81 127.0.0.1:81 /hooks");
}

TEST(HttpUrls, SayWhyTheyAreRefused) {
  for (const char* bad : {"ftp://a.example", "http://", "http://:80", "http://a.example:0",
                          "http://a.example:", "http://a.example:65616", "http://::1/"}) {
    EXPECT_THAT(parse_url(bad).error().message, HasSubstr("write the URL like")) << bad;
  }
  EXPECT_THAT(parse_url("http://127.0.0.1.example:81").error().message, HasSubstr("IP address"));
  EXPECT_THAT(parse_url("http://a.example/10%").error().message, HasSubstr("hexadecimal"));
}

TEST(Origins, AreWrittenAsBrowsersWriteThem) {
  EXPECT_EQ(*parse_origin("HTTPS://Shop.Example:443/"), "https://shop.example");
  EXPECT_EQ(*parse_origin("http://127.0.0.1:443"), "http://127.0.0.1:443");
  for (const char* bad :
       {"*", "shop.example", "https://*.example", "https://a.example/shop", "https://a;sandbox",
        "https://a%3Bb", "https://a https://b", "https://a,b"}) {
    EXPECT_FALSE(parse_origin(bad)) << bad;
  }
}

TEST(Hosts, AreLoopbackOnlyByTheirOwnText) {
  for (const char* host : {"localhost", "127.8.0.1", "::1"}) EXPECT_TRUE(is_loopback_host(host));
  for (const char* host : {"", "0.0.0.0", "::", "127.0.0.1.example", "localhost.example"}) {
    EXPECT_FALSE(is_loopback_host(host)) << host;
  }
}

}  // namespace
}  // namespace usher::api
