// The parts of path tracing that work on a whole vector register of paths at once. They are the kernel's own
// templates, compiled once more for each instruction set. Without one, paths go one at a time.
#pragma once

#include "render/aiming.h"
#include "render/methods/path.h"

namespace raywright {

/// Does for plain surfaces what PathTracer::at_surface does for any.
class PlainShader {
 public:
  using Path = PathTracer::Path;

  PlainShader() = default;
  PlainShader(const PlainShader&) = delete;
  PlainShader& operator=(const PlainShader&) = delete;
  /// Not inline, or each instruction set would have a type of its own by this name.
  virtual ~PlainShader();

  /// Takes the paths that escaped or met a bare triangle, and lists the rest.
  virtual void take(std::span<Path> paths, std::span<const Ray> rays, std::span<const Hit> hits,
                    std::vector<uint32_t>& rest) = 0;
  /// Takes one whose surface has been worked out already.
  virtual void take(Path& path, const Ray& ray, const Vertex& vertex) = 0;
  /// The paths that were taken must last until this.
  virtual void flush() = 0;
};

struct LaneSet {
  std::string_view name;
  std::unique_ptr<PlainShader> (*make_shader)(PathTracer& tracer);
  void (*aim)(const Aiming& aiming, std::span<Ray> rays, std::span<Sampler> samplers);
};

/// Those that this processor can run, the fastest first.
std::vector<LaneSet> supported_lane_sets();

}  // namespace raywright
