#include "bench/web/browsers.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace usher::bench {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10;
// Far more than any reply that is asked for, but a stream.
constexpr std::size_t kLongestHttpReply = std::size_t{1} << 20;
constexpr std::size_t kOtherFiles = 64;

bool allow_open_files(std::size_t count) {
  rlimit files{};
  if (::getrlimit(RLIMIT_NOFILE, &files) != 0) return false;
  files.rlim_cur = std::max<rlim_t>(files.rlim_cur, count);
  return files.rlim_cur <= files.rlim_max && ::setrlimit(RLIMIT_NOFILE, &files) == 0;
}

}  // namespace

std::size_t number_after(std::string_view label, std::string_view text) {
  std::size_t number = 0;
  if (const std::size_t at = text.find(label); at != std::string_view::npos) {
    std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number);
  }
  return number;
}

Browsers::Browsers(std::size_t count, Listener& listener)
    : listener_(listener),
      browsers_(count),
      buffer_(kReadBytes),
      epoll_(::epoll_create1(EPOLL_CLOEXEC)) {
  if (epoll_ < 0) trouble_ = errno;
}

Browsers::~Browsers() {
  if (epoll_ >= 0) ::close(epoll_);
}

Result<std::unique_ptr<Browsers>, client::Failure> Browsers::open(const client::Address& server,
                                                                  std::size_t count,
                                                                  Listener& listener) {
  if (!allow_open_files(count + kOtherFiles)) {
    return client::Failure::not_done(
        fmt::format("this crowd needs {} open files: raise `ulimit -n`", count + kOtherFiles));
  }
  // A first connection finds which of the name's addresses answers.
  const auto first = client::Socket::connect(server, client::deadline_in(std::chrono::seconds(3)));
  if (!first) {
    return client::Failure::not_done(fmt::format("cannot connect to usher web at {}: {}",
                                                 to_string(server), first.error().message));
  }
  std::unique_ptr<Browsers> all(new Browsers(count, listener));
  auto* const peer = reinterpret_cast<sockaddr*>(&all->server_);
  if (::getpeername(first->fd(), peer, &all->server_size_) != 0) all->trouble_ = errno;
  return all;
}

void Browsers::send(std::size_t number, std::string request) {
  Browser& browser = browsers_[number];
  browser.request = std::move(request);
  browser.sent = 0;
  browser.is_reused = browser.socket.has_value();
  if (!browser.is_reused) return connect(number);
  write(number);
}

void Browsers::close(std::size_t number) { browsers_[number] = {}; }

void Browsers::connect(std::size_t number) {
  Browser& browser = browsers_[number];
  const int fd = ::socket(server_.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  browser.socket.emplace(fd);
  // A refusal shows as an event on the socket.
  if (fd < 0 || (::connect(fd, reinterpret_cast<const sockaddr*>(&server_), server_size_) != 0 &&
                 errno == EADDRNOTAVAIL)) {
    trouble_ = errno;
    return;
  }
  browser.phase = Phase::sending;
  watch(number, EPOLL_CTL_ADD);
}

void Browsers::watch(std::size_t number, int operation) {
  const Browser& browser = browsers_[number];
  epoll_event event{.events = browser.phase == Phase::sending ? EPOLLIN | EPOLLOUT : EPOLLIN,
                    .data = {.u64 = number}};
  if (!browser.socket || ::epoll_ctl(epoll_, operation, browser.socket->fd(), &event) != 0) {
    trouble_ = errno;
  }
}

void Browsers::write(std::size_t number) {
  Browser& browser = browsers_[number];
  if (!browser.socket) return;
  const auto written = browser.socket->write(bytes_of(browser.request).subspan(browser.sent));
  // A server that turns us away may have closed already. Reading finds its reason, or the end.
  browser.sent = written ? browser.sent + *written : browser.request.size();
  const bool has_more = browser.sent < browser.request.size();
  const Phase before = std::exchange(browser.phase, has_more ? Phase::sending : Phase::waiting);
  if (has_more != (before == Phase::sending)) watch(number, EPOLL_CTL_MOD);
}

void Browsers::read(std::size_t number) {
  Browser& browser = browsers_[number];
  if (!browser.socket) return;
  const auto count = browser.socket->read(buffer_);
  if (!count || browser.input.size() > kLongestHttpReply) return lose(number);
  if (*count == 0) return;
  const std::string_view text = text_of(ByteView(buffer_).first(*count));
  if (browser.phase == Phase::streaming) return listener_.on_stream(number, text);
  if (browser.phase == Phase::idle) return close(number);
  browser.input += text;
  take_reply(number);
}

void Browsers::take_reply(std::size_t number) {
  Browser& browser = browsers_[number];
  const std::size_t blank_line = browser.input.find("\r\n\r\n");
  if (blank_line == std::string::npos) return;
  std::string head = browser.input.substr(0, blank_line + 4);
  for (char& letter : head) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto has = [&](std::string_view line) { return head.find(line) != std::string::npos; };
  const bool is_stream = has("\ncontent-type: text/event-stream");
  const std::size_t length = number_after("\ncontent-length: ", head);
  if (browser.input.size() - head.size() < length) return;

  const std::string reply = std::exchange(browser.input, {});
  const std::string_view rest = std::string_view(reply).substr(head.size());
  const bool is_cut_short = browser.phase == Phase::sending;
  browser.phase = is_stream ? Phase::streaming : Phase::idle;
  if (is_cut_short || (!is_stream && has("\nconnection: close"))) close(number);
  listener_.on_reply(number, static_cast<int>(number_after(" ", head)), rest.substr(0, length));
  if (browser.phase == Phase::streaming) listener_.on_stream(number, rest);
}

void Browsers::lose(std::size_t number) {
  Browser lost = std::exchange(browsers_[number], {});
  if (lost.phase == Phase::idle) return;
  if (lost.is_reused && lost.phase != Phase::streaming && lost.input.empty()) {
    return send(number, std::move(lost.request));
  }
  listener_.on_broken(number);
}

Result<void, client::Failure> Browsers::poll(Duration patience) {
  std::array<epoll_event, 256> events{};
  // An interrupted wait is only a shorter one.
  const int ready =
      ::epoll_wait(epoll_, events.data(), events.size(), static_cast<int>(patience.count()));
  for (const epoll_event& event : std::span(events).first(std::max(ready, 0))) {
    const std::size_t number = event.data.u64;
    if ((event.events & EPOLLOUT) != 0 && browsers_[number].phase == Phase::sending) write(number);
    if ((event.events & ~EPOLLOUT) != 0) read(number);
  }
  if (trouble_ == 0) return {};
  return client::Failure::not_done("this machine cannot make the crowd's connections: " +
                                   std::generic_category().message(trouble_));
}

}  // namespace usher::bench
