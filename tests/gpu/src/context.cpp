#include "context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "gl.hpp"

namespace gpu {
namespace {

std::vector<EGLDeviceEXT> hardware_devices() {
    const auto query_devices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    const auto query_string =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    if (query_devices == nullptr || query_string == nullptr) return {};

    std::vector<EGLDeviceEXT> devices(16);
    EGLint count = 0;
    query_devices(devices.size(), devices.data(), &count);
    devices.resize(count);
    std::erase_if(devices, [&](EGLDeviceEXT device) {
        const char* extensions = query_string(device, EGL_EXTENSIONS);
        return extensions != nullptr &&
               std::string_view(extensions).find("EGL_MESA_device_software") != std::string_view::npos;
    });
    return devices;
}

/// The display, with a context made current on it; or EGL_NO_DISPLAY.
EGLDisplay open_display(EGLenum platform, void* native_display) {
    EGLDisplay display = eglGetPlatformDisplay(platform, native_display, nullptr);
    if (!eglInitialize(display, nullptr, nullptr)) return EGL_NO_DISPLAY;

    constexpr std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                    4,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    3,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return display;
    eglTerminate(display);
    return EGL_NO_DISPLAY;
}

EGLDisplay open_best_display() {
    for (EGLDeviceEXT device : hardware_devices()) {
        if (EGLDisplay display = open_display(EGL_PLATFORM_DEVICE_EXT, device)) return display;
    }
    if (EGLDisplay display = open_display(EGL_PLATFORM_SURFACELESS_MESA, nullptr)) return display;
    throw std::runtime_error("EGL gives no OpenGL 4.3 context: install a GPU driver, or Mesa");
}

}  // namespace

Context::Context() : display_(open_best_display()) {}

Context::~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
}

std::string Context::renderer() const {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace gpu
