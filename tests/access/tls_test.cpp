#include <openssl/ssl.h>
#include <sys/socket.h>

#include "tests/access/certificates.hpp"
#include "tests/access/guarded_server.hpp"

namespace usher::testing {
namespace {

class Tls : public GuardedServer {
 protected:
  static constexpr const char* kFiles = "tls = {certificate = 'server.pem', key = 'server.key'}\n";

  Tls() {
    authority_.save(path("ca"));
    authority_.issue("IP:127.0.0.1").save(path("server"));
  }

  TlsContext trust() const { return *TlsContext::for_client(path("ca.pem")); }

  client::Connection open_securely() const {
    return *client::Connection::open(server_->address(), patience(), {kProtocolVersion}, trust());
  }

  std::string why_not(const std::string& host = "127.0.0.1") const {
    const auto opened = client::Connection::open({host, server_->address().port}, patience(),
                                                 {kProtocolVersion}, trust());
    return opened ? "connected" : opened.error().message;
  }

  // Reads to the end of the stream.
  static std::vector<msg::Reply> drain(client::Connection& connection) {
    std::vector<msg::Reply> replies;
    while (connection.wait(patience()) && connection.receive([&](const msg::Reply& reply) {
      replies.push_back({reply.id, reply.status});
    })) {
    }
    return replies;
  }

  const Certificate authority_ = Certificate::authority();
};

TEST_F(Tls, CarriesALargePlanBothWaysAndASale) {
  start(kFiles);
  client::Client admin = connect("", trust());
  open_sale(admin, 10'000);
  EXPECT_EQ((*admin.plan(1))->id(9999), "A-10000");
  EXPECT_EQ(admin.call(server::lock_of(7))->state, msg::OrderState::locked);
  EXPECT_EQ(server_->stop(), 0);
}

TEST_F(Tls, CommandsAndTheLoadGeneratorUseIt) {
  start(kFiles);
  usher("status --tls-ca " + path("ca.pem"), 0);
  usher("status", 0, {"USHER_TLS=1", "SSL_CERT_FILE=" + path("ca.pem")});
  EXPECT_THAT(usher("status --tls", 3), HasSubstr("its certificate is not accepted"));
  EXPECT_THAT(usher("status --tls-ca " + path("none"), 2), HasSubstr("No such file"));
  EXPECT_THAT(
      usher("load grant --requests 400 --seats 1000 --json", 0, {"USHER_TLS_CA=" + path("ca.pem")}),
      HasSubstr("\"violations\":0"));
}

TEST_F(Tls, AHalfClosedClientGetsMoreRepliesThanItsSocketHolds) {
  constexpr std::size_t kPages = 300;
  start(kFiles);
  client::Client admin = connect("", trust());
  open_sale(admin, 400);
  client::Connection connection = open_securely();
  for (std::size_t page = 0; page < kPages; ++page) connection.queue({2, msg::GetPlan{"hall"}});
  ASSERT_TRUE(connection.flush() && !connection.has_unsent());
  ASSERT_EQ(::shutdown(connection.fd(), SHUT_WR), 0);
  EXPECT_EQ(drain(connection).size(), kPages);
}

TEST_F(Tls, ASlowReaderFindsItsRefusalAfterWholeFrames) {
  start(kFiles + std::string("limits.unread_bytes = '64KiB'"));
  client::Client admin = connect("", trust());
  open_sale(admin, 400);
  client::Connection connection = open_securely();
  const int small = 64 << 10;
  ::setsockopt(connection.fd(), SOL_SOCKET, SO_RCVBUF, &small, sizeof small);
  for (int page = 0; page < 250; ++page) connection.queue({2, msg::GetPlan{"hall"}});
  ASSERT_TRUE(connection.flush() && !connection.has_unsent());
  // Each call gives that connection a turn, and is answered behind what the turn took.
  for (int turn = 0; turn < 20; ++turn) ASSERT_TRUE(admin.call(msg::GetStatus{}));
  EXPECT_EQ(drain(connection).back().status, Status::slow_reader);
}

TEST_F(Tls, APlainClientIsToldToUseIt) {
  start(kFiles);
  EXPECT_THAT(usher("status", 1, {"USHER_TLS=0"}), HasSubstr("with --tls (tls_required)"));
}

TEST_F(Tls, AClientIsToldThatTheServerIsPlain) {
  start("");
  EXPECT_THAT(why_not(), HasSubstr("it does not speak TLS"));
}

TEST_F(Tls, TheCertificateMustBeTrustedCurrentAndForThisHost) {
  start(kFiles);
  EXPECT_EQ(why_not(), "connected");
  EXPECT_THAT(why_not("localhost"), HasSubstr("hostname mismatch"));

  const auto serve_with = [&](const Certificate& certificate) {
    certificate.save(path("server"));
    EXPECT_THAT(reload(kFiles), HasSubstr("and the certificate"));
  };
  serve_with(authority_.issue("DNS:localhost"));
  EXPECT_EQ(why_not("localhost"), "connected");
  EXPECT_THAT(why_not(), HasSubstr("IP address mismatch"));
  serve_with(authority_.issue("IP:127.0.0.1", /*days=*/1));
  EXPECT_THAT(why_not(), HasSubstr("expired"));
  serve_with(Certificate::authority().issue("IP:127.0.0.1"));
  EXPECT_THAT(why_not(), HasSubstr("its certificate is not accepted"));
}

TEST_F(Tls, TakesNothingOlderThanOnePointTwo) {
  start(kFiles);
  for (const int version : {TLS1_1_VERSION, TLS1_2_VERSION, TLS1_3_VERSION}) {
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    SSL_CTX_set_security_level(context.get(), 0);
    SSL_CTX_set_min_proto_version(context.get(), version);
    SSL_CTX_set_max_proto_version(context.get(), version);
    const client::Socket socket = dial();
    const std::shared_ptr<SSL> ssl(SSL_new(context.get()), SSL_free);
    SSL_set_fd(ssl.get(), socket.fd());
    int result = 0;
    do {
      result = SSL_connect(ssl.get());
    } while (SSL_get_error(ssl.get(), result) == SSL_ERROR_WANT_READ &&
             socket.wait(false, patience()));
    EXPECT_EQ(result == 1, version != TLS1_1_VERSION) << version;
  }
}

TEST_F(Tls, AHandshakeThatStallsIsEndedByTheTimeToSayHello) {
  start(kFiles + std::string("limits.hello_time = '250ms'"));
  const client::Socket stalled = dial();
  ASSERT_TRUE(stalled.write(Bytes{SSL3_RT_HANDSHAKE, 3, 1}));
  EXPECT_EQ(await_reply(stalled).error().message, "the server closed the connection");
}

TEST_F(Tls, OneConnectionTooManyIsToldSoInsideIt) {
  start(kFiles + std::string("limits.connections = 1"));
  const client::Connection first = open_securely();
  EXPECT_THAT(why_not(), HasSubstr("already has 1 connections"));
}

TEST_F(Tls, AMissingOrForeignKeyStopsTheStart) {
  const std::string serve =
      "serve --data " + path("data") + " --tls-certificate " + path("server.pem");
  EXPECT_THAT(usher(serve, 2), HasSubstr("needs both"));
  EXPECT_THAT(usher(serve + " --tls-key " + path("ca.key"), 2), HasSubstr("mismatch"));
  EXPECT_FALSE(std::filesystem::exists(path("data")));
}

}  // namespace
}  // namespace usher::testing
