// raywright-bench-loading SCENE: prints the seconds until the scene is read, and until its first sample is
// traced.
#include <raywright/raywright.h>

#include <chrono>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: raywright-bench-loading SCENE\n";
    return 2;
  }
  const auto seconds = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const rw::Scene scene(argv[1]);
  const double read = seconds();
  rw::render(scene, {.size = rw::Size{1, 1}, .samples = 1, .raw = true});
  std::cout << read << ' ' << seconds() << '\n';
} catch (const rw::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
