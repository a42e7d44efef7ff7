#include "device/wavefront.h"

namespace raywright {
namespace {

/// The host waits for the device only to learn whether any path is left.
constexpr int kStepsBetweenWaits = 8;
/// A path and its four shadow rays need less.
constexpr size_t kBytesForPlace = 1024;

template <typename Method>
DeviceStage shading_for(const QueueStage<Method>& stage, uint32_t queue, const Plainness& plain) {
  DeviceStage found = ShadeStage<Method>{stage};
  if constexpr (std::is_same_v<Method, SurfaceProbing>) {
    if (plain.all) found = Plain<ShadeStage<Method>>{stage};
  } else if constexpr (std::is_same_v<Method, PathTracing>) {
    const auto try_kind = [&]<typename Kind>(const Kind& kind) {
      if (queue == AnyBsdf(kind).index()) found = PlainShadeStage<Kind>{stage};
    };
    [&]<typename... Kinds>(const std::variant<Kinds...>&) { (try_kind(Kinds{}), ...); }(PlainBsdf());
  }
  return found;
}

}  // namespace

template <typename Method>
Wavefront<Method>::Wavefront(Device& device, const DeviceWorld& world, uint32_t most_places)
    : device_(device), world_(world), most_places_(most_places) {}

template <typename Method>
void Wavefront<Method>::reserve(uint32_t samples, const WavePlan<Method>& plan) {
  using Path = typename Method::Path;
  const size_t bytes_each = plan.most_paths * (sizeof(Path) + sizeof(Ray) + sizeof(Hit)) +
                            plan.most_shadows * (sizeof(ShadowLight) + 2 * (sizeof(Ray) + sizeof(uint32_t)));
  const size_t affordable = most_places_ * kBytesForPlace / std::max(bytes_each, kBytesForPlace);
  const size_t places = std::bit_floor(std::clamp<size_t>(affordable, 1, std::bit_ceil(samples)));
  const size_t paths = places * plan.most_paths, shadows = places * plan.most_shadows;
  counters_.resize(kCounters);
  pool_ = {.place_count = static_cast<uint32_t>(places),
           .places = places_.resize(places),
           .paths = {path_words_.resize(paths * Columns<Path>::kWords), paths},
           .rays = rays_.resize(paths),
           .hits = hits_.resize(paths),
           .lights = lights_.resize(shadows),
           .shadow_rays = shadow_rays_.resize(shadows),
           .shadows = {shadows_.resize(shadows), counter(kShadows)},
           .results = results_.resize(samples)};
  going_.resize(places);
  passing_.resize(plan.see_through.any() ? shadows : 0);
  onward_rays_.resize(passing_.size());

  const auto& used = world_.plainness().used_queues;
  uint32_t* items = sorted_items_.resize(places * used.count());
  for (uint32_t i = 0; i < HitQueues::kCount; ++i)
    sorted_.queues[i] =
        used[i] ? Queue<>{std::exchange(items, items + places), counter(kFirstHitQueue + i)} : Queue<>{};
}

template <typename Method>
bool Wavefront<Method>::is_plain() const {
  const Plainness& plain = world_.plainness();
  const auto is_plain_work = []<typename Work>(const Work& /*work*/) { return kIsPlain<Work>; };
  for (uint32_t i = 0; i < HitQueues::kMisses; ++i) {
    if (plain.used_queues[i] && !std::visit(is_plain_work, shading_for(QueueStage<Method>{}, i, plain).work))
      return false;
  }
  return plain.all;
}

template <typename Method>
auto Wavefront<Method>::run(const Wave& wave, uint32_t samples, const WavePlan<Method>& plan)
    -> const Result* {
  reserve(samples, plan);
  places_.zero();
  counters_.zero();
  // A place is empty only once the samples have run out, so their number never grows.
  for (uint32_t going = pool_.place_count; going > 0; device_.copy(&going, counter(kGoing), sizeof going)) {
    for (int i = 0; i < kStepsBetweenWaits; ++i) step(wave, samples, plan, going);
  }
  return pool_.results;
}

template <typename Method>
void Wavefront<Method>::step(const Wave& wave, uint32_t samples, const WavePlan<Method>& plan,
                             uint32_t going) {
  const World& world = world_.world();
  const Plainness& plain = world_.plainness();
  const Queue<> queue{going_.data(), counter(kGoing)};
  device_.zero(counter(kGoing), (kCounters - kGoing) * sizeof(uint32_t));
  run_either(device_, plain.shading,
             RenewStage<Method>{world, pool_, wave, samples, counter(kNextSample), queue}, pool_.place_count);
  run_either(
      device_, plain.traversal,
      TraceStage<PathRays>{{}, world_.geometry(), queue, counter(kGoingTaken), {pool_.rays, pool_.hits}},
      going);
  device_.run({SortStage{world, plain.shading, queue, pool_.hits, sorted_}}, going);
  shade(plan, going);
  if (plan.most_shadows > 0) trace_shadows(plan.see_through, going * plan.most_shadows);
}

template <typename Method>
void Wavefront<Method>::shade(const WavePlan<Method>& plan, uint32_t going) {
  const Plainness& plain = world_.plainness();
  for (uint32_t i = 0; i < HitQueues::kCount; ++i) {
    if (!plain.used_queues[i]) continue;
    const QueueStage<Method> stage{world_.world(), plan.rules, pool_, sorted_.queues[i]};
    if (i == HitQueues::kMisses) {
      run_either(device_, plain.shading, EscapeStage<Method>{stage}, going);
    } else {
      device_.run(shading_for(stage, i, plain), going);
    }
  }
}

template <typename Method>
void Wavefront<Method>::trace_shadows(const SeeThrough& see_through, uint32_t most) {
  const Plainness& plain = world_.plainness();
  const Queue<> passing{passing_.data(), counter(kPassing)};
  const ShadowRays shadows{pool_.shadow_rays, pool_.lights, see_through, passing, onward_rays_.data()};
  run_either(device_, plain.traversal,
             TraceStage<ShadowRays>{{}, world_.geometry(), pool_.shadows, counter(kShadowsTaken), shadows},
             most);
  if (!see_through.any()) return;
  const PassingRays onward{world_.world(), pool_.shadow_rays, pool_.lights, onward_rays_.data()};
  run_either(device_, plain.all,
             TraceStage<PassingRays>{{}, world_.geometry(), passing, counter(kPassingTaken), onward}, most);
}

template class Wavefront<PathTracing>;
template class Wavefront<ClassicTracing>;
template class Wavefront<SurfaceProbing>;

}  // namespace raywright
