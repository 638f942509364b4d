#include "base/helper_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/error.h"

namespace tehon {
namespace {

/// Calls `move(bytes, size)`, as recv or send, until all of them have gone.
template <class Byte, class Move>
bool move_all(Byte* bytes, size_t size, Move&& move) {
    while (size > 0) {
        const ssize_t moved = TEMP_FAILURE_RETRY(move(bytes, size));
        if (moved <= 0) return false;
        bytes += moved;
        size -= size_t(moved);
    }
    return true;
}

}  // namespace

Channel::~Channel() { close(socket_); }

void Channel::send(const Message& message) const {
    const auto put = [&](const char* bytes, size_t size) {
        return ::send(socket_, bytes, size, MSG_NOSIGNAL);
    };
    for (const std::string& part : message) {
        const size_t size = part.size();
        if (!move_all(reinterpret_cast<const char*>(&size), sizeof(size), put) ||
            !move_all(part.data(), size, put))
            return;
    }
}

std::optional<Message> Channel::receive() const {
    const auto get = [&](char* bytes, size_t size) { return recv(socket_, bytes, size, 0); };
    Message message;
    for (std::string& part : message) {
        size_t size = 0;
        if (!move_all(reinterpret_cast<char*>(&size), sizeof(size), get)) return {};
        part.resize(size);
        if (!move_all(part.data(), size, get)) return {};
    }
    return message;
}

HelperProcess::HelperProcess(const Path& program) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail_system("no socket can be made: {}", std::strerror(errno));
    channel_.emplace(ends[0]);
    const Channel theirs(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    std::string name = program.string();
    const std::array<char*, 2> arguments = {name.data(), nullptr};
    const int cause = posix_spawn(&id_, name.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0) fail_system("part of tehon cannot be started: {}: {}", name, std::strerror(cause));
}

HelperProcess::~HelperProcess() {
    if (waitpid(id_, nullptr, WNOHANG) != 0) return;
    kill(id_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
}
}  // namespace tehon
