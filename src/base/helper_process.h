// One of tehon's own programs, run beside this one.
#pragma once

#include <array>
#include <optional>

#include "base/files.h"

namespace tehon {
using Message = std::array<std::string, 3>;

/// One end of a socket, which it closes.
class Channel {
public:
    explicit Channel(int socket) : socket_(socket) {}
    ~Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;

    /// If the other end has gone, the next receive() shows it.
    void send(const Message& message) const;
    std::optional<Message> receive() const;

private:
    int socket_;
};

/// Its standard input is the channel's other end, and what it prints is dropped. It is killed when this ends.
class HelperProcess {
public:
    explicit HelperProcess(const Path& program);
    ~HelperProcess();

    const Channel& channel() const { return *channel_; }

private:
    std::optional<Channel> channel_;
    int id_ = 0;
};
}  // namespace tehon
