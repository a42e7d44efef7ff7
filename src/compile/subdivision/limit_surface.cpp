#include "compile/subdivision/limit_surface.h"

#include <opensubdiv/bfr/refinerSurfaceFactory.h>
#include <opensubdiv/bfr/surfaceFactoryCache.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <map>
#include <mutex>
#include <shared_mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "compile/subdivision/cage.h"

namespace raywright {
namespace {

namespace bfr = OpenSubdiv::Bfr;
namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;

using SurfaceFactory = bfr::RefinerSurfaceFactory<bfr::SurfaceFactoryCacheThreaded<
    std::shared_mutex, std::shared_lock<std::shared_mutex>, std::unique_lock<std::shared_mutex>>>;
using Coordinates = std::array<double, 2>;

enum Channel : int8_t { kPositions = -1, kUvs, kColors };

std::unique_ptr<far::TopologyRefiner> topology_of(const Cage& cage, const Subdivision& subdivision) {
  far::TopologyDescriptor topology;
  topology.numVertices = static_cast<int>(cage.positions.size());
  topology.numFaces = static_cast<int>(cage.face_sizes.size());
  topology.numVertsPerFace = cage.face_sizes.data();
  topology.vertIndicesPerFace = cage.corners.data();
  topology.numCreases = static_cast<int>(cage.crease_sharpness.size());
  topology.creaseVertexIndexPairs = cage.crease_ends.data();
  topology.creaseWeights = cage.crease_sharpness.data();
  topology.numCorners = static_cast<int>(cage.sharp_vertices.size());
  topology.cornerVertexIndices = cage.sharp_vertices.data();
  topology.cornerWeights = cage.vertex_sharpness.data();

  std::array<far::TopologyDescriptor::FVarChannel, 2> channels;
  topology.fvarChannels = channels.data();
  for (const CageChannel* values : {&cage.uvs, &cage.colors}) {
    if (values->values.empty()) continue;
    auto& channel = channels[topology.numFVarChannels++];
    channel.numValues = static_cast<int>(values->values.size());
    channel.valueIndices = values->indices.data();
  }

  sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(subdivision.rounds_corners ? sdc::Options::VTX_BOUNDARY_EDGE_ONLY
                                                               : sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
  // Islands of a texture keep their outlines, as in Blender.
  rules.SetFVarLinearInterpolation(sdc::Options::FVAR_LINEAR_BOUNDARIES);
  std::unique_ptr<far::TopologyRefiner> refiner(far::TopologyRefinerFactory<far::TopologyDescriptor>::Create(
      topology,
      {subdivision.scheme == Subdivision::Scheme::kLoop ? sdc::SCHEME_LOOP : sdc::SCHEME_CATMARK, rules}));
  if (!refiner) throw Error("a subdivision surface's cage cannot be subdivided");
  return refiner;
}

/// Around an irregular vertex, the last step's faces are approximated. These many steps leave an error well
/// under 1e-4 of a face, and follow a crease of any sharpness to its end.
SurfaceFactory::Options accuracy() {
  return SurfaceFactory::Options().SetApproxLevelSmooth(5).SetApproxLevelSharp(10);
}

/// One channel over one face.
class FaceFunction {
 public:
  FaceFunction(const SurfaceFactory& factory, const Cage& cage, int face, Channel channel) {
    if (channel == kPositions) {
      factory.InitVertexSurface(face, &surface_);
    } else {
      factory.InitFaceVaryingSurface(face, &surface_, cage.uvs.values.empty() ? 0 : channel);
    }
    const std::vector<Vec3d>& values =
        channel == kPositions ? cage.positions : (channel == kUvs ? cage.uvs : cage.colors).values;
    points_.resize(3 * static_cast<size_t>(surface_.GetNumPatchPoints()));
    surface_.PreparePatchPoints(reinterpret_cast<const double*>(values.data()), 3, points_.data(), 3);
  }

  bfr::Parameterization layout() const { return surface_.GetParameterization(); }

  Vec3d in_chart(int chart, Vec2f at) const { return value(coordinates(chart, at)); }

  Vec3d on_edge(int edge, double along) const {
    Coordinates at;
    layout().GetEdgeCoord(edge, along, at.data());
    return value(at);
  }

  /// Zero where the tangents are in line.
  Vec3d normal(int chart, Vec2f at) const {
    std::array<std::array<double, 3>, 3> out;
    surface_.Evaluate(coordinates(chart, at).data(), points_.data(), 3, out[0].data(), out[1].data(),
                      out[2].data());
    const auto along_u = std::bit_cast<Vec3d>(out[1]);
    const auto along_v = std::bit_cast<Vec3d>(out[2]);
    const Vec3d normal = cross(along_u, along_v);
    const double noise = rounding_error<float>(1) * (dot(along_u, along_u) + dot(along_v, along_v));
    return length(normal) > noise ? normalize(normal) : Vec3d{};
  }

 private:
  Coordinates coordinates(int chart, Vec2f at) const {
    const Coordinates own{at.x, at.y};
    Coordinates result = own;
    if (layout().HasSubFaces()) layout().ConvertNormalizedSubFaceToCoord(chart, own.data(), result.data());
    return result;
  }

  Vec3d value(const Coordinates& at) const {
    std::array<double, 3> out;
    surface_.Evaluate(at.data(), points_.data(), 3, out.data());
    return std::bit_cast<Vec3d>(out);
  }

  bfr::Surface<double> surface_;
  std::vector<double> points_;
};

/// A point on a face's outline. Edge i runs from corner i to the next.
struct EdgePoint {
  int edge;
  float along;
};

std::optional<EdgePoint> on_outline(const bfr::Parameterization& layout, int chart, Vec2f at) {
  using Found = std::optional<EdgePoint>;
  const int last = layout.GetFaceSize() - 1;
  if (layout.HasSubFaces()) {
    if (at.y == 0) return EdgePoint{chart, at.x / 2};
    return at.x == 0 ? EdgePoint{chart == 0 ? last : chart - 1, 1 - at.y / 2} : Found();
  }
  if (at.y == 0) return EdgePoint{0, at.x};
  if (at.x == 0) return EdgePoint{last, 1 - at.y};
  if (layout.GetType() == bfr::Parameterization::TRI) return at.x + at.y == 1 ? EdgePoint{1, at.y} : Found();
  if (at.x == 1) return EdgePoint{1, at.y};
  return at.y == 1 ? EdgePoint{2, 1 - at.x} : Found();
}

}  // namespace

struct LimitSurface::Data {
  explicit Data(const Subdivision& subdivision) : cage(prepare_cage(subdivision)) {
    if (cage.corners.empty()) return;
    topology = topology_of(cage, subdivision);
    factory.emplace(*topology, accuracy());
    vertex_limits.resize(cage.positions.size());
    parallel_for(cage.face_sizes.size(), 16,
                 [&](size_t face) { find_vertex_limits(static_cast<int>(face)); });
    Bounds3d limits;
    Bounds3d controls;
    for (const int vertex : cage.corners) {
      limits.extend(vertex_limits[vertex]);
      controls.extend(cage.positions[vertex]);
    }
    // A tangled cage can bring the limits of all its vertices together.
    size = std::max(max_component(limits.size()), max_component(controls.size()) / 16);
  }

  const far::TopologyLevel& level() const { return topology->GetLevel(0); }
  FaceFunction function(int face, Channel channel) const { return {*factory, cage, face, channel}; }

  /// A vertex belongs to its first face.
  void find_vertex_limits(int face) {
    const far::ConstIndexArray vertices = level().GetFaceVertices(face);
    std::optional<FaceFunction> positions;
    for (int i = 0; i < vertices.size(); ++i) {
      if (level().GetVertexFaces(vertices[i])[0] != face) continue;
      if (!positions) positions = function(face, kPositions);
      vertex_limits[vertices[i]] = positions->on_edge(i, 0);
    }
  }

  Cage cage;
  std::unique_ptr<far::TopologyRefiner> topology;
  std::optional<SurfaceFactory> factory;
  std::vector<Vec3d> vertex_limits;
  double size = 0;
};

LimitSurface::LimitSurface(const Subdivision& subdivision) : data_(std::make_shared<Data>(subdivision)) {}

uint32_t LimitSurface::face_count() const {
  return static_cast<uint32_t>(data_->cage.face_sizes.size());
}

uint32_t LimitSurface::source_face(uint32_t face) const {
  return data_->cage.source_faces[face];
}

bool LimitSurface::has_colors() const {
  return !data_->cage.colors.values.empty();
}

Vec3d LimitSurface::center() const {
  return data_->cage.center;
}

double LimitSurface::size() const {
  return data_->size;
}

class LimitFace::Evaluators {
 public:
  Evaluators(const LimitSurface::Data& surface, int face)
      : surface(surface), face(face), positions(surface.function(face, kPositions)) {}

  /// Made when first needed.
  const FaceFunction& function(int of_face, Channel channel) {
    if (of_face == face && channel == kPositions) return positions;
    return others_.try_emplace({of_face, channel}, *surface.factory, surface.cage, of_face, channel)
        .first->second;
  }

  /// An edge belongs to its first face.
  Vec3d on_outline(EdgePoint point) {
    const far::TopologyLevel& level = surface.level();
    const far::ConstIndexArray vertices = level.GetFaceVertices(face);
    if (point.along == 0 || point.along == 1) {
      return surface.vertex_limits[vertices[(point.edge + static_cast<int>(point.along)) % vertices.size()]];
    }
    const int edge = level.GetFaceEdges(face)[point.edge];
    const int owner = level.GetEdgeFaces(edge)[0];
    const int owners_edge = level.GetEdgeFaceLocalIndices(edge)[0];
    const bool same_way = level.GetFaceVertices(owner)[owners_edge] == vertices[point.edge];
    return function(owner, kPositions).on_edge(owners_edge, same_way ? point.along : 1 - point.along);
  }

  const LimitSurface::Data& surface;
  const int face;
  const FaceFunction positions;

 private:
  std::map<std::pair<int, Channel>, FaceFunction> others_;
};

LimitFace::LimitFace(const LimitSurface& surface, uint32_t face)
    : evaluators_(std::make_unique<Evaluators>(*surface.data_, static_cast<int>(face))) {}

LimitFace::~LimitFace() = default;

std::vector<Wedge> LimitFace::wedges() const {
  const bfr::Parameterization layout = evaluators_->positions.layout();
  if (layout.GetType() == bfr::Parameterization::TRI) return {{{{{0, 0}, {1, 0}, {0, 1}}}}};
  const auto depth = static_cast<uint16_t>(layout.HasSubFaces());
  std::vector<Wedge> wedges;
  for (int chart = 0; chart < (layout.HasSubFaces() ? layout.GetFaceSize() : 1); ++chart) {
    wedges.push_back({{{{0, 0}, {1, 0}, {1, 1}}}, static_cast<uint16_t>(chart), depth});
    wedges.push_back({{{{0, 0}, {1, 1}, {0, 1}}}, static_cast<uint16_t>(chart), depth});
  }
  return wedges;
}

Vec3d LimitFace::position(int chart, Vec2f at) {
  const FaceFunction& positions = evaluators_->positions;
  const bfr::Parameterization layout = positions.layout();
  if (const std::optional<EdgePoint> point = on_outline(layout, chart, at)) {
    return evaluators_->on_outline(*point);
  }
  if (!layout.HasSubFaces() || at.y < 1) return positions.in_chart(chart, at);
  // The face's centre belongs to its first chart, and the line between two charts to the earlier.
  const int earlier = (chart == 0 ? layout.GetFaceSize() : chart) - 1;
  return positions.in_chart(at.x == 1 ? 0 : earlier, {1, at.x});
}

LimitShading LimitFace::shading(int chart, Vec2f at) {
  const Cage& cage = evaluators_->surface.cage;
  const auto value = [&](Channel channel) {
    return to_float(evaluators_->function(evaluators_->face, channel).in_chart(chart, at));
  };
  Vec3d normal = evaluators_->positions.normal(chart, at);
  // Where a crease runs through a corner, the face's two edges leave it in one line.
  if (normal == Vec3d{}) normal = evaluators_->positions.normal(chart, mix(at, {0.25F, 0.25F}, 0x1p-8F));
  LimitShading shading{to_float(normal), at, Color::all(1)};
  if (!cage.uvs.values.empty()) {
    const Vec3f uv = value(kUvs);
    shading.uv = {uv.x, uv.y};
  }
  if (!cage.colors.values.empty()) shading.color = value(kColors);
  return shading;
}

bool LimitFace::borders_two_charts(Vec2f from, Vec2f to) const {
  const bfr::Parameterization layout = evaluators_->positions.layout();
  const Vec2f step = to - from;
  if (layout.GetType() != bfr::Parameterization::QUAD || std::abs(step.x) + std::abs(step.y) < 1)
    return false;
  const std::optional<EdgePoint> middle = on_outline(layout, 0, mix(from, to, 0.5F));
  if (!middle) return false;
  const far::TopologyLevel& level = evaluators_->surface.level();
  const far::ConstIndexArray faces = level.GetEdgeFaces(level.GetFaceEdges(evaluators_->face)[middle->edge]);
  return std::any_of(faces.begin(), faces.end(),
                     [&](int face) { return level.GetFaceVertices(face).size() != 4; });
}

// The hull of the control points is some nine faces wide, so the box is that of a lattice of points. Between
// them a quadratic strays by at most a sixth of the greatest second difference, and the whole of that is
// added.
Bounds3d LimitFace::bounds(const Wedge& wedge) const {
  constexpr int kSteps = 4;
  const Vec2f first = (wedge.corners[1] - wedge.corners[0]) * (1.0F / kSteps);
  const Vec2f second = (wedge.corners[2] - wedge.corners[0]) * (1.0F / kSteps);
  std::array<std::array<Vec3d, kSteps + 1>, kSteps + 1> points;
  Bounds3d box;
  for (int i = 0; i <= kSteps; ++i) {
    for (int j = 0; i + j <= kSteps; ++j) {
      const Vec2f at = wedge.corners[0] + first * static_cast<float>(i) + second * static_cast<float>(j);
      box.extend(points[i][j] = evaluators_->positions.in_chart(wedge.chart, at));
    }
  }
  // The face that evaluates a shared point rounds it otherwise.
  Vec3d room = Vec3d::all(rounding_error<float>(1) * evaluators_->surface.size);
  const auto bend = [&](Vec3d a, Vec3d b, Vec3d c) { room = max(room, abs(a - b * 2.0 + c)); };
  for (int i = 0; i + 2 <= kSteps; ++i) {
    for (int j = 0; i + j + 2 <= kSteps; ++j) {
      bend(points[i][j], points[i + 1][j], points[i + 2][j]);
      bend(points[i][j], points[i][j + 1], points[i][j + 2]);
      bend(points[i + 2][j], points[i + 1][j + 1], points[i][j + 2]);
    }
  }
  return {box.lower - room, box.upper + room};
}

}  // namespace raywright
