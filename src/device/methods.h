// The methods that a device has. Their steps are those of kernel/integrator/, which the CPU takes too.
//
// Each has a Path, a Result for each sample, Rules, and start(). Its Steps have arrive() and escape().
#pragma once

#include "device/pool.h"
#include "kernel/camera.h"
#include "kernel/integrator/first_surface.h"
#include "kernel/integrator/path.h"
#include "kernel/integrator/whitted.h"

namespace raywright {

RW_KERNEL const Medium* medium_at_start(const World& world, const Ray& ray) {
  return kPlainOnly ? world.media.around : medium_at(world, ray.origin);
}

struct PathTracing {
  using Path = CameraPathState;
  using Result = Sample;
  using Rules = PathRules;

  /// A path knows nothing of the others, so this lies amid what roulette_threshold gives on a CPU.
  static constexpr float kRouletteThreshold = 0.25F;

  RW_KERNEL static void start(Path& path, const World& world, const View& /*view*/, const Ray& ray) {
    path.medium = medium_at_start(world, ray);
  }

  template <typename Kinds>
  class Steps : public PathIntegrator<float, PlaceOutput<PathTracing>, Kinds> {
   public:
    RW_KERNEL Steps(const World& world, const Rules& rules, PlaceOutput<PathTracing>& output)
        : Integrator(world, rules, output) {
      this->set_roulette_threshold(kRouletteThreshold);
    }

    RW_KERNEL void arrive(Path& path, const Ray& ray, SurfacePoint surface, float distance) {
      if (!kPlainOnly && surface.material->is(MaterialTrait::kBlend))
        this->choose_material(path, ray, surface);
      Integrator::arrive(path, ray, surface, distance);
    }

   private:
    using Integrator = PathIntegrator<float, PlaceOutput<PathTracing>, Kinds>;
  };
};

/// Whitted's method and ray casting. A sample's tree of rays is walked depth first.
struct ClassicTracing {
  struct Path : Branch {
    int steps = 0;
  };
  using Result = Sample;
  using Rules = ClassicRules;

  RW_KERNEL static void start(Path& path, const World& world, const View& /*view*/, const Ray& ray) {
    path.medium = medium_at_start(world, ray);
  }

  template <typename Kinds>
  class Steps : public ClassicSteps<Steps<Kinds>> {
   public:
    RW_KERNEL Steps(const World& world, const Rules& rules, PlaceOutput<ClassicTracing>& output)
        : ClassicSteps<Steps>(world, rules), output_(output), most_steps_(rules.most_steps()) {}

    RW_KERNEL void arrive(const Path& path, const Ray& ray, const SurfacePoint& surface, float distance) {
      steps_ = path.steps + 1;
      ClassicSteps<Steps>::arrive(path, ray, surface, distance);
    }
    RW_KERNEL void escape(const Path& path, const Ray& ray) { this->escaped(path, ray); }

    // For ClassicSteps.
    RW_KERNEL Sample& sample_at(uint32_t slot) const { return output_.sample_at(slot); }
    RW_KERNEL void add(const Branch& branch, const Ray& ray) {
      if (steps_ < most_steps_) output_.add({branch, steps_}, ray);
    }
    RW_KERNEL void cast_shadow(const Ray& ray, const ShadowLight& light, size_t /*bundle*/) {
      output_.cast_shadow(ray, light);
    }

   private:
    PlaceOutput<ClassicTracing>& output_;
    int most_steps_, steps_ = 0;
  };
};

/// Finds first surfaces, for the passes.
struct SurfaceProbing {
  struct Path : PathState {
    Vec3f eye;
  };
  using Result = FirstSurface;
  struct Rules {};

  RW_KERNEL static void start(Path& path, const World& /*world*/, const View& view, const Ray& ray) {
    path.eye = view.start_of(ray);
  }

  template <typename Kinds>
  class Steps : public RandomWalk<Steps<Kinds>, Path> {
   public:
    RW_KERNEL Steps(const World& world, const Rules& /*rules*/, PlaceOutput<SurfaceProbing>& output)
        : RandomWalk<Steps, Path>(world, /*exact=*/true, /*from_camera=*/true), output_(output) {
      this->ignore_media();
    }

    RW_KERNEL static void escape(const Path& /*path*/, const Ray& /*ray*/) {}

    // For the walk.
    RW_KERNEL void at_surface(const Path& path, const Ray& ray, const Vertex& vertex, bool /*lanes*/) {
      output_.sample_at(path.slot) = first_surface(vertex, path.eye, ray.direction);
    }
    RW_KERNEL void add(const Path& path, const Ray& ray, bool /*lanes*/) { output_.add(path, ray); }
    RW_KERNEL static void in_medium(const Path& /*path*/, const Ray& /*ray*/, const Phase& /*phase*/,
                                    bool /*lanes*/) {}
    RW_KERNEL static void glowing(const Path& /*path*/, Color /*light*/, bool /*lanes*/) {}
    RW_KERNEL static void passing(const Path& /*path*/, const Vertex& /*vertex*/, bool /*lanes*/) {}

   private:
    PlaceOutput<SurfaceProbing>& output_;
  };
};

}  // namespace raywright
