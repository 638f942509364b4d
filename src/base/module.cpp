#include "base/module.h"

#include <dlfcn.h>

#include "base/error.h"

namespace tehon {

const void* load_module(const char* file_name) {
    void* module = dlopen(file_name, RTLD_LAZY | RTLD_LOCAL);
    void* entry = module != nullptr ? dlsym(module, "tehon_module") : nullptr;
    if (entry == nullptr) fail_system("part of tehon cannot be loaded: {}", dlerror());
    return reinterpret_cast<decltype(&tehon_module)>(entry)();
}

}  // namespace tehon
