#include "embree.h"

#include <cstring>
#include <utility>

#include "base/error.h"
#include "race.h"
#include "rays.h"

namespace raywright::bench {
namespace {

void check(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error != RTC_ERROR_NONE) throw Error("Embree failed with error " + std::to_string(error));
}

template <typename T>
void fill_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<T>& values) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), values.size());
  if (buffer == nullptr) throw std::bad_alloc();
  std::memcpy(buffer, values.data(), values.size() * sizeof(T));
}

/// `Packet` is RTCRayHit or a wider one. `ask` gets a mask of its valid lanes, and the packet.
template <typename Packet, unsigned kWidth, typename Ask>
double trace_packets(std::span<const Ray> rays, std::span<float> distances, const Ask& ask) {
  struct Call {
    alignas(Packet) std::array<int, kWidth> valid;
    Packet packet;
  };
  std::vector<Call> calls;
  const auto rays_of = [&](size_t i) { return reinterpret_cast<RTCRayN*>(&calls[i / kWidth].packet.ray); };
  return in_batches(rays, [&](size_t first, std::span<const Ray> batch) {
    calls.assign((batch.size() + kWidth - 1) / kWidth, Call{});
    for (size_t i = 0; i < batch.size(); ++i) {
      const unsigned lane = i % kWidth;
      calls[i / kWidth].valid[lane] = -1;
      RTCRayN_org_x(rays_of(i), kWidth, lane) = batch[i].origin.x;
      RTCRayN_org_y(rays_of(i), kWidth, lane) = batch[i].origin.y;
      RTCRayN_org_z(rays_of(i), kWidth, lane) = batch[i].origin.z;
      RTCRayN_dir_x(rays_of(i), kWidth, lane) = batch[i].direction.x;
      RTCRayN_dir_y(rays_of(i), kWidth, lane) = batch[i].direction.y;
      RTCRayN_dir_z(rays_of(i), kWidth, lane) = batch[i].direction.z;
      RTCRayN_tfar(rays_of(i), kWidth, lane) = batch[i].t_max;
      RTCRayN_mask(rays_of(i), kWidth, lane) = kNone;
      RTCHitN_geomID(reinterpret_cast<RTCHitN*>(&calls[i / kWidth].packet.hit), kWidth, lane) =
          RTC_INVALID_GEOMETRY_ID;
    }
    const double seconds = seconds_of([&] {
      for (Call& call : calls) ask(call.valid.data(), call.packet);
    });
    for (size_t i = 0; i < batch.size(); ++i) {
      const float t = RTCRayN_tfar(rays_of(i), kWidth, i % kWidth);
      distances[first + i] = t == batch[i].t_max ? kInfinity : std::max(t, 0.0F);
    }
    return seconds;
  });
}

}  // namespace

std::vector<EmbreeMode> EmbreeMode::all() {
  std::vector<EmbreeMode> modes;
  for (const bool robust : {false, true}) {
    modes.push_back({robust, 1, false});
    for (const int width : {8, 16}) {
      for (const bool coherent : {false, true}) modes.push_back({robust, width, coherent});
    }
  }
  return modes;
}

std::string EmbreeMode::name() const {
  return (width == 1 ? "single rays" : std::to_string(width) + " rays") + (coherent ? ", coherent" : "") +
         (robust ? ", robust" : "");
}

std::string EmbreeScene::version() {
  return RTC_VERSION_STRING;
}

EmbreeScene::EmbreeScene(const Traversal& opponent)
    : device_(rtcNewDevice(opponent.name == "avx2" ? "max_isa=avx2" : nullptr), rtcReleaseDevice) {}

EmbreeScene::EmbreeScene(const TriangleScene& scene, const Traversal& opponent) : EmbreeScene(opponent) {
  geometry_ = new_mesh(scene);
}

EmbreeScene::EmbreeScene(const ShapeScene& scene, Vec3d origin, const Traversal& opponent)
    : EmbreeScene(opponent) {
  if (!scene.instances.empty()) {
    geometry_ = new_mesh(scene.mesh);
    for (const Transform& t : scene.instances)
      instances_.push_back({to_float(t.x), to_float(t.y), to_float(t.z), to_float(t.origin - origin)});
    return;
  }
  std::vector<FloatBall> balls = scene.hairs.empty() ? scene.spheres : scene.hairs;
  for (FloatBall& ball : balls) ball.center -= to_float(origin);
  if (scene.hairs.empty()) {
    geometry_ = new_geometry(RTC_GEOMETRY_TYPE_SPHERE_POINT, RTC_FEATURE_FLAG_SPHERE_POINT);
  } else {
    geometry_ = new_geometry(RTC_GEOMETRY_TYPE_ROUND_BEZIER_CURVE, RTC_FEATURE_FLAG_ROUND_BEZIER_CURVE);
    std::vector<uint32_t> starts;
    for (uint32_t start = 0; start < balls.size(); start += 4) starts.push_back(start);
    fill_buffer(geometry_.get(), RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, starts);
  }
  fill_buffer(geometry_.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, balls);
  rtcCommitGeometry(geometry_.get());
}

EmbreeScene::Owned<RTCGeometry> EmbreeScene::new_geometry(RTCGeometryType type, RTCFeatureFlags feature) {
  Owned<RTCGeometry> geometry(rtcNewGeometry(device_.get(), type), rtcReleaseGeometry);
  check(device_.get());
  rtcSetGeometryBuildQuality(geometry.get(), RTC_BUILD_QUALITY_HIGH);
  features_ |= feature;
  return geometry;
}

EmbreeScene::Owned<RTCGeometry> EmbreeScene::new_mesh(const TriangleScene& scene) {
  Owned<RTCGeometry> mesh = new_geometry(RTC_GEOMETRY_TYPE_TRIANGLE, RTC_FEATURE_FLAG_TRIANGLE);
  fill_buffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, scene.positions);
  fill_buffer(mesh.get(), RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, scene.triangles);
  rtcCommitGeometry(mesh.get());
  return mesh;
}

double EmbreeScene::build(bool robust) {
  const auto new_bvh = [&] {
    Owned<RTCScene> bvh(rtcNewScene(device_.get()), rtcReleaseScene);
    rtcSetSceneFlags(bvh.get(), robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
    rtcSetSceneBuildQuality(bvh.get(), RTC_BUILD_QUALITY_HIGH);
    return bvh;
  };
  Owned<RTCScene>& bvh = robust ? robust_bvh_ : default_bvh_;
  bvh = new_bvh();
  rtcAttachGeometry(bvh.get(), geometry_.get());
  double seconds = seconds_of([&] { rtcCommitScene(bvh.get()); });
  if (!instances_.empty()) {
    const Owned<RTCScene> shared = std::exchange(bvh, new_bvh());
    for (const auto& columns : instances_) {
      const Owned<RTCGeometry> instance = new_geometry(RTC_GEOMETRY_TYPE_INSTANCE, RTC_FEATURE_FLAG_INSTANCE);
      rtcSetGeometryInstancedScene(instance.get(), shared.get());
      rtcSetGeometryTransform(instance.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns.data());
      rtcCommitGeometry(instance.get());
      rtcAttachGeometry(bvh.get(), instance.get());
    }
    seconds += seconds_of([&] { rtcCommitScene(bvh.get()); });
  }
  check(device_.get());
  return seconds;
}

double EmbreeScene::trace(EmbreeMode mode, Query query, std::span<const Ray> rays,
                          std::span<float> distances) const {
  RTCScene bvh = (mode.robust ? robust_bvh_ : default_bvh_).get();
  RTCIntersectArguments nearest;
  RTCOccludedArguments occluded;
  rtcInitIntersectArguments(&nearest);
  rtcInitOccludedArguments(&occluded);
  nearest.flags = occluded.flags =
      mode.coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  nearest.feature_mask = occluded.feature_mask = static_cast<RTCFeatureFlags>(features_);
  const bool any = query == Query::kOccluded;
  switch (mode.width) {
    case 1:
      return trace_packets<RTCRayHit, 1>(rays, distances, [&](const int* /*valid*/, RTCRayHit& one) {
        any ? rtcOccluded1(bvh, &one.ray, &occluded) : rtcIntersect1(bvh, &one, &nearest);
      });
    case 8:
      return trace_packets<RTCRayHit8, 8>(rays, distances, [&](const int* valid, RTCRayHit8& packet) {
        any ? rtcOccluded8(valid, bvh, &packet.ray, &occluded) : rtcIntersect8(valid, bvh, &packet, &nearest);
      });
    default:
      return trace_packets<RTCRayHit16, 16>(rays, distances, [&](const int* valid, RTCRayHit16& packet) {
        any ? rtcOccluded16(valid, bvh, &packet.ray, &occluded)
            : rtcIntersect16(valid, bvh, &packet, &nearest);
      });
  }
}

}  // namespace raywright::bench
