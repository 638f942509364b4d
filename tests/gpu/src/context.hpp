#pragma once

#include <string>

namespace gpu {

/// A current OpenGL 4.3 core context with no window: on the first GPU that gives one, else on Mesa's
/// surfaceless platform. It owns every OpenGL object of the program, and they all end with it.
class Context {
public:
    Context();
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    /// The names of the device and of its driver.
    std::string renderer() const;

private:
    void* display_ = nullptr;
};

}  // namespace gpu
