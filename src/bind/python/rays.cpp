#include "bind/python/rays.h"

#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include "base/parallel.h"
#include "bind/python/options.h"
#include "query/closest_points.h"
#include "query/containment.h"

namespace raywright::python {
namespace {

using VectorArray = nb::ndarray<nb::ro, nb::shape<-1, 3>, nb::device::cpu>;
using Limits = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;
template <typename T>
using Results = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

/// Rows of floats or of doubles, with any strides.
class Vectors {
 public:
  explicit Vectors(const VectorArray& array)
      : data_(array.data()),
        row_(array.stride(0)),
        column_(array.stride(1)),
        is_double_(array.dtype() == nb::dtype<double>()) {}

  [[gnu::always_inline]] Vec3d operator[](size_t i) const {
    return is_double_ ? read<double>(i) : read<float>(i);
  }

 private:
  template <typename T>
  Vec3d read(size_t i) const {
    const T* start = static_cast<const T*>(data_) + static_cast<int64_t>(i) * row_;
    return {start[0], start[column_], start[2 * column_]};
  }

  const void* data_;
  int64_t row_, column_;
  bool is_double_;
};

struct Rays {
  Vectors origins, directions;
  const Limits& limits;

  std::vector<QueryRay> batch(size_t begin, size_t end) const {
    std::vector<QueryRay> rays(end - begin);
    for (size_t i = begin; i < end; ++i) {
      const QueryRay ray{origins[i], directions[i], limits(i)};
      ray.check(i);
      rays[i - begin] = ray;
    }
    return rays;
  }
};

std::vector<Vec3d> batch_of(const Vectors& points, size_t begin, size_t end) {
  std::vector<Vec3d> batch(end - begin);
  for (size_t i = begin; i < end; ++i) {
    batch[i - begin] = points[i];
    if (!is_finite(batch[i - begin])) throw Error(fmt::format("point {} is not finite", i));
  }
  return batch;
}

template <typename T>
void put(const Results<T>& rows, size_t i, Vec3<T> value) {
  for (int axis = 0; axis < 3; ++axis) rows.data()[3 * i + axis] = value[axis];
}

/// What hits and closest points both have.
struct Surfaces {
  const Results<float>& normal;
  const Results<int32_t>&part, &face;

  template <typename Found>
  void set(size_t i, const Found& found) const {
    put(normal, i, found.normal);
    // kNone becomes -1.
    part.data()[i] = static_cast<int32_t>(found.label.part);
    face.data()[i] = static_cast<int32_t>(found.label.face);
  }
};

/// The package checks the arrays' types and sizes. Each query answers the rows from `first` up to `last`, so
/// that Python may heed Ctrl-C between them.
class Caster {
 public:
  Caster(Call& call, const Held& held, const Options& options)
      : name_(held.name()), threads_(options.threads) {
    call.run(held.inbox_or_new(), {}, threads_, [&] {
      const Scene scene = options.chosen_parts_of(held.with_things_named());
      naming_file(name_, [&] { rays_.emplace(scene); });
    });
  }

  const std::vector<std::string>& parts() const { return rays_->labels().part_names(); }

  void cast(size_t first, size_t last, const VectorArray& origins, const VectorArray& directions,
            const Limits& limits, const Results<float>& t, const Results<float>& normal,
            const Results<int32_t>& part, const Results<int32_t>& face) const {
    const Rays rays{Vectors(origins), Vectors(directions), limits};
    in_batches(first, last, [&](size_t begin, size_t end) {
      for (size_t i = begin; const QueryHit& hit : rays_->cast(rays.batch(begin, end))) {
        t.data()[i] = static_cast<float>(hit.t);
        Surfaces{normal, part, face}.set(i++, hit);
      }
    });
  }

  void occluded(size_t first, size_t last, const VectorArray& origins, const VectorArray& directions,
                const Limits& limits, const Results<bool>& answers) const {
    const Rays rays{Vectors(origins), Vectors(directions), limits};
    in_batches(first, last, [&](size_t begin, size_t end) {
      rays_->find_occluded(rays.batch(begin, end), {answers.data() + begin, end - begin});
    });
  }

  // Each of these two must have been prepared.

  void contains(size_t first, size_t last, const VectorArray& points, const Results<bool>& answers) const {
    const Vectors vectors(points);
    in_batches(first, last, [&](size_t begin, size_t end) {
      containment_.value().find(batch_of(vectors, begin, end), {answers.data() + begin, end - begin});
    });
  }

  void closest(size_t first, size_t last, const VectorArray& points, const Results<double>& distance,
               const Results<double>& point, const Results<float>& normal, const Results<int32_t>& part,
               const Results<int32_t>& face) const {
    const Vectors vectors(points);
    in_batches(first, last, [&](size_t begin, size_t end) {
      const std::vector<Vec3d> batch = batch_of(vectors, begin, end);
      for (size_t i = begin; const ClosestPoint& found : closest_.value().find(batch)) {
        distance.data()[i] = length(found.point - batch[i - begin]);
        put(point, i, found.point);
        Surfaces{normal, part, face}.set(i++, found);
      }
    });
  }

  void prepare_contains(Call& call) { prepare(call, containment_); }
  void prepare_closest(Call& call) { prepare(call, closest_); }

 private:
  template <typename Query>
  void prepare(Call& call, std::optional<Query>& query) {
    call.run(std::make_shared<Inbox>(), {}, threads_,
             [&] { naming_file(name_, [&] { query.emplace(*rays_); }); });
  }

  void in_batches(size_t first, size_t last, const std::function<void(size_t, size_t)>& work) const {
    const nb::gil_scoped_release released;
    with_threads(threads_, [&] {
      parallel_chunks(last - first, kQueryBatch,
                      [&](size_t begin, size_t end) { work(first + begin, first + end); });
    });
  }

  std::string name_;
  int threads_;
  std::optional<RayCaster> rays_;
  std::optional<Containment> containment_;
  std::optional<ClosestPoints> closest_;
};

}  // namespace

void bind_rays(nb::module_& module) {
  nb::class_<Caster>(module, "Caster")
      .def(nb::init<Call&, const Held&, const Options&>())
      .def_prop_ro("parts", [](const Caster& own) { return to_python(own.parts()); })
      .def("cast", &Caster::cast)
      .def("occluded", &Caster::occluded)
      .def("prepare_contains", &Caster::prepare_contains)
      .def("contains", &Caster::contains)
      .def("prepare_closest", &Caster::prepare_closest)
      .def("closest", &Caster::closest);
}

}  // namespace raywright::python
