#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace gpu {

/// A fault in the command line or in a file it names. Every other exception is a fault of the system.
struct InputError : std::runtime_error {
    template <typename... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace gpu
