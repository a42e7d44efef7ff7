// Parts of the program that are libraries of their own, loaded only when they are wanted.
#pragma once

#include <string>

namespace raywright {

/// Whether the rest of the process sees those of a module and of its libraries.
enum class Symbols : bool { kLocal, kGlobal };

/// A function of the module `name`, which lies in ../lib/raywright from the program or library. Throws with
/// the reason if that is missing, or lacks a library of its own.
void* module_function(const std::string& name, const char* function, Symbols symbols = Symbols::kLocal);

}  // namespace raywright
