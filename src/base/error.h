#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "tehon/error.h"

namespace tehon {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(Error::Blame::kInput, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail_system(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(Error::Blame::kSystem, fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `where` in front of any error that it throws.
template <class Work>
auto with_context(std::string_view where, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(error.blame(), fmt::format("{}: {}", where, error.what()));
    }
}

}  // namespace tehon
