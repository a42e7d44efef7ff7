#include "base/module.h"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

#include "base/error.h"

namespace raywright {
namespace {

/// The program, or the shared library, that this code is part of.
std::filesystem::path own_file() {
  static const char here = 0;
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(&here, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  return std::filesystem::canonical(is_program ? "/proc/self/exe" : object->l_name);
}

}  // namespace

void* module_function(const std::string& name, const char* function, Symbols symbols) {
  const std::filesystem::path prefix = own_file().parent_path().parent_path();
  void* module = dlopen((prefix / "lib/raywright" / (name + ".so")).c_str(),
                        RTLD_NOW | (symbols == Symbols::kGlobal ? RTLD_GLOBAL : RTLD_LOCAL));
  void* found = module != nullptr ? dlsym(module, function) : nullptr;
  if (found == nullptr) throw Error(dlerror());  // NOLINT(concurrency-mt-unsafe): it is in glibc
  return found;
}

}  // namespace raywright
