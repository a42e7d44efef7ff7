#include "sample_files.h"

#include <fmt/format.h>

#include <fstream>

#include "scene/mesh.h"

namespace raywright::bench {
namespace {

struct Ring {
  std::vector<Vec3f> positions;
  std::vector<Triangle> triangles;

  Vec3f normal(const Triangle& t) const {
    return normalize(cross(positions[t[1]] - positions[t[0]], positions[t[2]] - positions[t[0]]));
  }
};

Ring rippled_ring(size_t triangles) {
  const auto across = static_cast<uint32_t>(std::sqrt(static_cast<double>(triangles) / 4));
  const auto around = static_cast<uint32_t>(triangles / 2 / across);
  const auto index = [&](uint32_t i, uint32_t j) { return i % around * across + j % across; };
  Ring ring;
  for (uint32_t i = 0; i < around; ++i) {
    for (uint32_t j = 0; j < across; ++j) {
      const double u = radians(360.0 * i / around);
      const double v = radians(360.0 * j / across);
      const double tube = 20 + std::sin(17 * u + 5 * v);
      const double radius = 50 + tube * std::cos(v);
      ring.positions.push_back(to_float({radius * std::cos(u), radius * std::sin(u), tube * std::sin(v)}));
      ring.triangles.push_back({index(i, j), index(i + 1, j), index(i + 1, j + 1)});
      ring.triangles.push_back({index(i, j), index(i + 1, j + 1), index(i, j + 1)});
    }
  }
  return ring;
}

/// In this machine's byte order, which is taken to be little-endian.
template <typename... Values>
void put(std::ostream& out, const Values&... values) {
  (out.write(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

void write_binary_stl(const Ring& ring, std::ostream& out) {
  put(out, std::array<char, 80>{}, static_cast<uint32_t>(ring.triangles.size()));
  for (const Triangle& t : ring.triangles)
    put(out, ring.normal(t), ring.positions[t[0]], ring.positions[t[1]], ring.positions[t[2]], uint16_t{0});
}

void write_text_stl(const Ring& ring, std::ostream& out) {
  const auto numbers = [](Vec3f v) { return fmt::format("{:e} {:e} {:e}\n", v.x, v.y, v.z); };
  out << "solid ring\n";
  for (const Triangle& triangle : ring.triangles) {
    out << "  facet normal " << numbers(ring.normal(triangle)) << "    outer loop\n";
    for (const uint32_t i : triangle) out << "      vertex " << numbers(ring.positions[i]);
    out << "    endloop\n  endfacet\n";
  }
  out << "endsolid ring\n";
}

void write_obj(const Ring& ring, std::ostream& out) {
  for (const Vec3f p : ring.positions) out << fmt::format("v {:f} {:f} {:f}\n", p.x, p.y, p.z);
  for (const auto& [a, b, c] : ring.triangles) out << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
}

std::string ply_header(const Ring& ring, std::string_view format) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, ring.positions.size(), ring.triangles.size());
}

void write_binary_ply(const Ring& ring, std::ostream& out) {
  out << ply_header(ring, "binary_little_endian");
  for (const Vec3f position : ring.positions) put(out, position);
  for (const Triangle& triangle : ring.triangles) put(out, uint8_t{3}, triangle);
}

void write_text_ply(const Ring& ring, std::ostream& out) {
  out << ply_header(ring, "ascii");
  for (const Vec3f p : ring.positions) out << fmt::format("{:f} {:f} {:f}\n", p.x, p.y, p.z);
  for (const auto& [a, b, c] : ring.triangles) out << fmt::format("3 {} {} {}\n", a, b, c);
}

}  // namespace

std::vector<SampleFile> write_sample_files(size_t triangles, const std::filesystem::path& folder) {
  const Ring ring = rippled_ring(triangles);
  std::vector<SampleFile> files;
  const auto add = [&](const char* form, const char* name, void (*write)(const Ring&, std::ostream&)) {
    std::ofstream out(folder / name, std::ios::binary);
    out.exceptions(std::ios::failbit | std::ios::badbit);
    write(ring, out);
    out.close();
    files.push_back({form, folder / name, ring.triangles.size()});
  };
  add("binary STL", "binary.stl", write_binary_stl);
  add("text STL", "text.stl", write_text_stl);
  add("OBJ", "text.obj", write_obj);
  add("binary PLY", "binary.ply", write_binary_ply);
  add("text PLY", "text.ply", write_text_ply);
  return files;
}

}  // namespace raywright::bench
