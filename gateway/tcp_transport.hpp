#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/result.hpp"
#include "base/tls.hpp"

namespace usher::gateway {

class Gateway;

// Accepts TCP connections and is their Link. All but wake() and post() belongs to the gateway's
// thread, and the gateway must be destroyed first.
class TcpTransport {
 public:
  // Port 0 takes any free port.
  static Result<std::unique_ptr<TcpTransport>> listen(const std::string& host, std::uint16_t port);
  // Whether listen() would be out of other machines' reach. It opens no port.
  static Result<bool> is_loopback(const std::string& host, std::uint16_t port);
  virtual ~TcpTransport() = default;

  // "HOST:PORT", as bound.
  virtual std::string address() const = 0;
  virtual std::uint16_t port() const = 0;
  virtual bool is_loopback() const = 0;

  // From now on, poll() gives the gateway its events and checks its deadlines.
  virtual void attach(Gateway& gateway) = 0;

  // Passes on the events that are ready. With `may_sleep` it first waits for one, or for wake().
  virtual void poll(bool may_sleep) = 0;

  // Any thread may call it. It makes a system call only if poll() is asleep.
  virtual void wake() = 0;

  // Any thread may call it. The task runs in poll().
  virtual void post(std::function<void()> task) = 0;

  // Connections accepted from now on must speak TLS.
  virtual void use_tls(const TlsContext& context) = 0;

  virtual void stop_accepting() = 0;
};

}  // namespace usher::gateway
