// Thousands of HTTP/1.1 clients on one thread. It knows just enough of the protocol to call `usher
// web`, and costs one system call for each event of a stream.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/socket.h>

#include "base/time.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/transport/socket.hpp"

namespace usher::bench {

// The number that first follows the label, or 0.
std::size_t number_after(std::string_view label, std::string_view text);

// Each browser is known by its number. It has at most one connection, and one request on it.
class Browsers {
 public:
  // It may call send() and close(). Texts last for the call.
  class Listener {
   public:
    virtual ~Listener() = default;

    // A reply of the type text/event-stream has an empty body here, and goes on in on_stream().
    virtual void on_reply(std::size_t browser, int status, std::string_view body) = 0;
    virtual void on_stream(std::size_t browser, std::string_view text) = 0;
    // The connection ended before a whole reply, or in a stream.
    virtual void on_broken(std::size_t browser) = 0;
  };

  // Fails if nothing listens there, or if this process may not have that many connections. The
  // listener must outlive the result.
  static Result<std::unique_ptr<Browsers>, client::Failure> open(const client::Address& server,
                                                                 std::size_t count,
                                                                 Listener& listener);
  Browsers(const Browsers&) = delete;
  Browsers& operator=(const Browsers&) = delete;
  ~Browsers();

  // Connects if need be. As in a real browser, the request is sent once more if a connection that
  // was kept open ends without a byte: the server may have closed it as idle just then.
  void send(std::size_t number, std::string request);
  // The listener hears no more of its request.
  void close(std::size_t number);
  // Waits this long at most, and tells the listener what has come. It fails once this machine has
  // had no socket or port for a request, which is no fault of the server's.
  Result<void, client::Failure> poll(Duration patience);

 private:
  enum class Phase : std::uint8_t { idle, sending, waiting, streaming };
  struct Browser {
    std::optional<client::Socket> socket;
    Phase phase = Phase::idle;
    bool is_reused = false;
    std::string request;
    std::size_t sent = 0;
    // What has come of a reply.
    std::string input;
  };

  Browsers(std::size_t count, Listener& listener);

  void connect(std::size_t number);
  void watch(std::size_t number, int operation);
  void write(std::size_t number);
  void read(std::size_t number);
  void take_reply(std::size_t number);
  void lose(std::size_t number);

  Listener& listener_;
  std::vector<Browser> browsers_;
  Bytes buffer_;
  sockaddr_storage server_{};
  socklen_t server_size_ = sizeof server_;
  int epoll_;
  // The errno of a failure on our side, or 0.
  int trouble_ = 0;
};

}  // namespace usher::bench
