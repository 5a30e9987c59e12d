#include <boost/json/parse.hpp>

#include "tests/access/guarded_server.hpp"

namespace usher::testing {
namespace {

class Roles : public GuardedServer {
 protected:
  struct NewToken {
    std::string secret;
    std::string toml;
  };

  NewToken new_token(const std::string& name, const std::string& role) const {
    const auto made = boost::json::parse(usher("token new --json " + name + " --role " + role, 0));
    return {made.at("secret").as_string().c_str(), made.at("toml").as_string().c_str()};
  }

  const NewToken manager_ = new_token("manager", "admin");
  const NewToken shop_ = new_token("web-shop", "sales");
};

TEST_F(Roles, OnceThereIsATokenLoopbackNeedsOneToo) {
  start(shop_.toml);
  EXPECT_THAT(usher("status", 1), HasSubstr("needs a token"));
  EXPECT_THAT(usher("status --token " + manager_.secret, 1), HasSubstr("(unauthorized)"));
  usher("status", 0, {"USHER_TOKEN=" + shop_.secret});
  EXPECT_THAT(usher("snapshot --token " + shop_.secret, 1), HasSubstr("needs the role admin"));
}

TEST_F(Roles, APlanTooLargeForTheRoleIsRefusedForTheRole) {
  start(shop_.toml);
  EXPECT_TRUE(connect(shop_.secret).call(server::hall_of(5000)).error().is(Status::unauthorized));
}

TEST_F(Roles, NamesAreRecordedAndSecretsAreNot) {
  start(manager_.toml + shop_.toml);
  client::Client manager = connect(manager_.secret);
  client::Client shop = connect(shop_.secret);
  ASSERT_TRUE(manager.call(server::hall_of(10)));
  usher("showing create gala --plan hall --starts 2999-01-15T19:30Z --price 45 --currency CNY", 0,
        {"USHER_TOKEN=" + manager_.secret});
  const msg::Lock lock = server::lock_of(0);
  ASSERT_TRUE(shop.call(lock));
  ASSERT_TRUE(shop.call(msg::Sell{.order = lock.order, .payment = "wx-1", .amount = 4500}));
  EXPECT_EQ(shop.call(msg::RefundOrder{.refund = {{1}}, .order = lock.order, .all = true})->by,
            "web-shop");
  ASSERT_TRUE(manager.call(msg::TakeSnapshot{}));

  // A near miss, a second hello, and a secret pasted into the file without quotes.
  std::string seen = connect(shop_.secret + "x").call(msg::GetStatus{}).error().message;
  seen += shop.call(msg::Hello{.token = shop_.secret}).error().message;
  seen += reload("token = " + shop_.secret);
  ASSERT_EQ(server_->stop(), 0);
  seen += log();
  std::string stored;
  for (const auto& file : std::filesystem::recursive_directory_iterator(server_->data_folder())) {
    if (file.is_regular_file()) stored += text_in(file.path());
  }
  EXPECT_NE(stored.find("manager"), std::string::npos);
  for (const std::string& secret : {manager_.secret, shop_.secret}) {
    EXPECT_THAT(seen, Not(HasSubstr(secret.substr(6, 12))));
    EXPECT_EQ(stored.find(secret.substr(6, 12)), std::string::npos);
  }
}

TEST_F(Roles, SighupAddsAndWithdrawsTokens) {
  start(shop_.toml);
  client::Client shop = connect(shop_.secret);
  ASSERT_TRUE(shop.call(msg::GetStatus{}));
  EXPECT_THAT(reload(manager_.toml), HasSubstr("reloaded 1 token"));
  EXPECT_TRUE(shop.call(msg::GetStatus{}).error().is(Status::unauthorized));
  EXPECT_TRUE(connect(manager_.secret).call(msg::GetStatus{}));
}

TEST_F(Roles, ABrokenOrEmptiedFileReloadsNothing) {
  start(shop_.toml);
  for (const char* toml : {"[tokens", ""}) {
    EXPECT_THAT(reload(toml), HasSubstr("nothing was reloaded"));
    EXPECT_FALSE(connect().call(msg::GetStatus{}));
    EXPECT_TRUE(connect(shop_.secret).call(msg::GetStatus{}));
  }
}

TEST_F(Roles, ListeningElsewhereWithoutTokensIsRefusedBeforeTheFolderIsMade) {
  EXPECT_THAT(usher("serve --listen 0.0.0.0:0 --data " + path("data"), 1),
              HasSubstr("usher token new"));
  EXPECT_FALSE(std::filesystem::exists(path("data")));
}

TEST_F(Roles, ANewTokenNeedsAPlainNameAndAKnownRole) {
  EXPECT_THAT(usher("token new a.b --role read", 2), HasSubstr("letters, digits"));
  EXPECT_THAT(usher("token new shop --role root", 2), HasSubstr("read, door, sales or admin"));
  EXPECT_NE(new_token("manager", "admin").secret, manager_.secret);
}

}  // namespace
}  // namespace usher::testing
