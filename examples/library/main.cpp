#include <raywright/raywright.h>

#include <iostream>

int main(int argc, char** argv) try {
  const rw::Scene model(argc > 1 ? argv[1] : "part.stl");
  rw::render(model, {.size = rw::Size{640, 360}, .material = "steel"}).save("picture.png");

  // Drop rays on the model, along a line across its middle.
  const auto [low, high] = model.bounds();
  std::vector<rw::Ray> rays;
  for (const double share : {0.1, 0.3, 0.5, 0.7, 0.9})
    rays.push_back({{low.x + share * (high.x - low.x), (low.y + high.y) / 2, high.z + 1}, {0, 0, -1}});
  for (const std::optional<rw::Hit>& hit : rw::RayCaster(model).cast_all(rays))
    std::cout << (hit ? "height " + std::to_string(hit->point.z) : "miss") << '\n';
} catch (const rw::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
