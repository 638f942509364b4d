#pragma once

#include <stdexcept>
#include <string>

#define TEHON_API __attribute__((visibility("default")))

namespace tehon {

/// The one exception that tehon throws. Its message says where, what, and how to fix it.
class TEHON_API Error : public std::runtime_error {
public:
    enum class Blame {
        kInput,   ///< Bad usage or a bad file.
        kSystem,  ///< A full disk, a missing library, too little memory.
    };

    Error(Blame blame, const std::string& message) : std::runtime_error(message), blame_(blame) {}

    Blame blame() const { return blame_; }

private:
    Blame blame_;
};

}  // namespace tehon
