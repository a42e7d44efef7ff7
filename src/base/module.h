// Parts of the program that are libraries of their own, loaded only when they are wanted.
#pragma once

#include <string>

namespace raywright {

/// A function of the module `name`, which lies in ../lib/raywright from the program or library. Throws with
/// the reason if that is missing, or lacks a library of its own.
void* module_function(const std::string& name, const char* function);

}  // namespace raywright
