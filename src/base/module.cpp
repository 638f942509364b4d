#include "base/module.h"

#include <dlfcn.h>

#include "base/error.h"

namespace tehon {
Path module_path(const char* name) {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&load_module), &library);
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path() / "tehon-modules" / name;
}

const void* load_module(const char* name) {
    void* module = dlopen(module_path(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module != nullptr ? dlsym(module, "tehon_module") : nullptr;
    if (entry == nullptr) fail_system("part of tehon cannot be loaded: {}", dlerror());
    return reinterpret_cast<decltype(&tehon_module)>(entry)();
}
}  // namespace tehon
