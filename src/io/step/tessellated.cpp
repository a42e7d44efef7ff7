// AP242's tessellated solids, shells and sets of triangles.
#include "io/step/bodies.h"

namespace raywright::step {
namespace {

bool is_face(const Entity& item) {
  return item.is_any_of({"TRIANGULATED_FACE", "COMPLEX_TRIANGULATED_FACE"});
}

bool is_set(const Entity& item) {
  return item.is_any_of({"TRIANGULATED_SURFACE_SET", "COMPLEX_TRIANGULATED_SURFACE_SET"});
}

class TessellationReader {
 public:
  TessellationReader(const Context& context, const Styles& styles) : context_(context), styles_(styles) {}

  Mesh read(const Entity& item, const MaterialPtr& material) && {
    mesh_.fills_in_normals = true;
    if (is_set(item) || is_face(item)) {
      add(item, material);
    } else {
      item[1].each([&](const Value& part) {
        if (is_face(part.entity())) add(part.entity(), styles_.of(part.entity(), material));
      });
    }
    if (mesh_.materials.size() < 2) mesh_.face_materials.clear();
    return std::move(mesh_);
  }

 private:
  /// Some of the mesh's positions or normals.
  struct Run {
    size_t first, count;
  };

  Run positions_of(const Entity& list) {
    const auto [entry, is_new] = lists_.try_emplace(list.id(), Run{mesh_.positions.size(), 0});
    if (!is_new) return entry->second;
    list[2].each([&](const Value& point) { mesh_.positions.push_back(context_.coordinates(point)); });
    entry->second.count = mesh_.positions.size() - entry->second.first;
    context_.budget().spend(entry->second.count, list);
    return entry->second;
  }

  /// The first of all is zero, and stands for none.
  Run read_normals(const Value& list) {
    std::vector<Vec3f>& normals = mesh_.normals.values;
    if (normals.empty()) normals.emplace_back();
    const size_t first = normals.size();
    list.each([&](const Value& item) {
      std::array<double, 3> numbers{};
      item.read(numbers);
      const Vec3f normal = to_float(normalize(Vec3d{numbers[0], numbers[1], numbers[2]}));
      normals.push_back(is_finite(normal) ? normal : Vec3f{});
    });
    return {first, normals.size() - first};
  }

  /// The file counts from 1.
  static std::vector<size_t> indices_in(const Value& list, size_t count) {
    std::vector<size_t> indices;
    list.each([&](const Value& item) {
      indices.push_back(item.count(count) - 1);
      if (indices.back() >= count) item.fail("an index is 0, and they count from 1");
    });
    return indices;
  }

  void add(const Entity& entity, const MaterialPtr& material) {
    const size_t table_attribute = is_face(entity) ? 5 : 4;
    const Run positions = positions_of(entity[1].entity());
    const Run normals = read_normals(entity[3]);
    const std::vector<size_t> table = indices_in(entity[table_attribute], positions.count);
    const size_t count = table.empty() ? positions.count : table.size(), before = mesh_.corners.size();
    const auto add_triangle = [&](std::array<size_t, 3> corners) {
      if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) return;
      for (const size_t i : corners) {
        mesh_.corners.push_back(static_cast<uint32_t>(positions.first + (table.empty() ? i : table[i])));
        mesh_.normals.indices.push_back(static_cast<uint32_t>(normals.count == 1  ? normals.first
                                                              : i < normals.count ? normals.first + i
                                                                                  : 0));
      }
    };
    // A lone triangle is a strip too.
    entity[table_attribute + 1].each([&](const Value& list) {
      const std::vector<size_t> strip = indices_in(list, count);
      for (size_t i = 2; i < strip.size(); ++i)
        add_triangle({strip[i - 2 + i % 2], strip[i - 1 - i % 2], strip[i]});
    });
    if (entity.size() > table_attribute + 2) {
      entity[table_attribute + 2].each([&](const Value& list) {
        const std::vector<size_t> fan = indices_in(list, count);
        for (size_t i = 2; i < fan.size(); ++i) add_triangle({fan[0], fan[i - 1], fan[i]});
      });
    }
    context_.budget().spend(1 + normals.count + table.size() + (mesh_.corners.size() - before) / 3, entity);
    mesh_.face_materials.resize(mesh_.face_count(), slots_.slot_for(material, entity));
  }

  const Context& context_;
  const Styles& styles_;
  Mesh mesh_;
  MaterialSlots slots_{mesh_.materials};
  std::unordered_map<uint64_t, Run> lists_;
};

}  // namespace

bool is_tessellated(const Entity& item) {
  return item.is_any_of({"TESSELLATED_SOLID", "TESSELLATED_SHELL"}) || is_set(item) || is_face(item);
}

Mesh read_tessellated(const Entity& item, const Context& context, const Styles& styles,
                      const MaterialPtr& material) {
  return TessellationReader(context, styles).read(item, styles.of(item, material));
}

}  // namespace raywright::step
