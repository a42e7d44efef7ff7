// Rays that a user gives, in the scene's own coordinates.
#pragma once

#include <span>
#include <vector>

#include "query/labels.h"
#include "render/tracer.h"

namespace raywright {

/// How many rays or points one thread takes at a time.
inline constexpr size_t kQueryBatch = 1024;

inline constexpr CompileOptions kCompileForQueries{.filters = false, .shades = false};

struct QueryRay {
  Vec3d origin;
  /// Of any length but zero.
  Vec3d direction;
  /// In lengths of the direction, as every t is.
  double t_max = kInfinityOf<double>;

  /// Throws unless it can be cast. The error calls it by that number.
  [[gnu::always_inline]] void check(size_t number) const {
    // Zero times an infinity or a NaN is a NaN.
    if (!(dot(origin, Vec3d{}) + dot(direction, Vec3d{}) == 0) || direction == Vec3d{} || std::isnan(t_max))
      refuse(number);
  }

 private:
  [[noreturn]] static void refuse(size_t number);
};

struct QueryHit {
  double t = kInfinityOf<double>;
  /// The geometric one, of unit length, out of a solid.
  Vec3f normal{};
  Label label{};

  bool found() const { return label.part != kNone; }
};

/// Sees a scene's own shapes, with no studio. Any number of threads may use one at once.
class RayCaster {
 public:
  explicit RayCaster(const Scene& scene);

  const Labels& labels() const { return labels_; }
  const CompiledWorld& compiled() const { return compiled_; }

  /// Both run on the calling thread, and are at their best with kQueryBatch rays.
  std::vector<QueryHit> cast(std::span<const QueryRay> rays) const;
  void find_occluded(std::span<const QueryRay> rays, std::span<bool> occluded) const;

  /// As `cast`, but a ray that starts between a B-rep's facet and its surface gets a negative t.
  std::vector<QueryHit> cast_to_surfaces(std::span<const QueryRay> rays) const;
  /// On all threads.
  std::vector<QueryHit> cast_all(std::span<const QueryRay> rays) const;

 private:
  std::vector<Ray> world_rays(std::span<const QueryRay> rays) const;

  Labels labels_;
  CompiledWorld compiled_;
  mutable TraceContext tracing_;
};

}  // namespace raywright
