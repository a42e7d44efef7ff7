#include "scene/parts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "base/spelling.h"
#include "base/words.h"
#include "scene/mesh_extractor.h"
#include "scene/rewriting.h"

namespace raywright {
namespace {

/// Visits each run of faces, with the part and the group that it lies in. Either may be null.
void for_each_run(
    const Mesh& mesh,
    const std::function<void(const FilePart*, const FilePart*, size_t first, size_t end)>& visit) {
  const FilePart *part = nullptr, *group = nullptr;
  size_t first = 0;
  for (const FilePart& next : mesh.parts) {
    if (next.first_face > first) visit(part, group, first, next.first_face);
    first = next.first_face;
    group = next.is_group ? &next : nullptr;
    if (!next.is_group) part = &next;
  }
  if (mesh.face_count() > first) visit(part, group, first, mesh.face_count());
}

class NameCollector {
 public:
  /// Returns whether the node shows anything.
  bool visit(const Node& node) {
    if (const auto found = shows_.find(&node); found != shows_.end()) return found->second;
    const size_t place = names.size();
    names.emplace_back();
    if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) add_parts_of(**mesh);
    bool shows = !std::holds_alternative<std::monostate>(node.shape);
    for (const NodePtr& child : node.children) shows |= visit(*child);
    if (shows) names[place] = node.name;
    return shows_[&node] = shows;
  }

  std::vector<std::string_view> names;

 private:
  void add_parts_of(const Mesh& mesh) {
    for_each_run(mesh, [&](const FilePart* part, const FilePart* group, size_t, size_t) {
      for (const FilePart* own : {part, group}) {
        if (own != nullptr) names.emplace_back(own->name);
      }
    });
  }

  std::unordered_map<const Node*, bool> shows_;
};

/// None if no part is wanted.
std::vector<NodePtr> nodes_for_parts(const Mesh& mesh, const std::function<bool(const FilePart&)>& wanted) {
  if (std::ranges::none_of(mesh.parts, wanted)) return {};
  const auto name_of = [&](const FilePart* part) {
    return part != nullptr && wanted(*part) ? part->name : "";
  };
  using Names = std::pair<std::string, std::string>;
  std::vector<Names> order;
  std::map<Names, std::pair<std::vector<uint32_t>, std::vector<FilePart>>> pieces;
  for_each_run(mesh, [&](const FilePart* part, const FilePart* group, size_t first, size_t end) {
    const auto [entry, is_new] = pieces.try_emplace({name_of(part), name_of(group)});
    if (is_new) order.push_back(entry->first);
    auto& [faces, inner] = entry->second;
    // The rest may be wanted later.
    inner.push_back({part != nullptr && !wanted(*part) ? part->name : "", faces.size()});
    if (group != nullptr && !wanted(*group)) inner.push_back({group->name, faces.size(), true});
    for (size_t face = first; face < end; ++face) faces.push_back(static_cast<uint32_t>(face));
  });
  MeshExtractor extractor(mesh);
  std::vector<NodePtr> nodes;
  for (const Names& names : order) {
    auto& [faces, inner] = pieces.at(names);
    Mesh piece = extractor.extract(faces);
    piece.parts = std::move(inner);
    const auto group = std::make_shared<const Node>(
        Node{.name = names.second, .shape = std::make_shared<const Mesh>(std::move(piece))});
    nodes.push_back(std::make_shared<const Node>(Node{.name = names.first, .children = {group}}));
  }
  return nodes;
}

NodePtr with_matches_split_off(const NodePtr& root, Patterns patterns) {
  return with_parts_split_off(root, [&](const FilePart& part) { return matches_any(part.name, patterns); });
}

/// Null if nothing under the node matches.
NodePtr pruned(const NodePtr& node, Patterns patterns, std::unordered_map<const Node*, NodePtr>& done) {
  if (matches_any(node->name, patterns)) return node;
  if (const auto known = done.find(node.get()); known != done.end()) return known->second;
  std::vector<NodePtr> children;
  for (const NodePtr& child : node->children) {
    if (NodePtr kept = pruned(child, patterns, done)) children.push_back(std::move(kept));
  }
  const auto keep_children = [&](Node& copy) {
    copy.shape = {};
    copy.children = std::move(children);
  };
  return done[node.get()] = children.empty() ? nullptr : edited(*node, keep_children);
}

}  // namespace

std::vector<std::string> part_names(const Node& root) {
  NameCollector collector;
  collector.visit(root);
  std::vector<std::string> distinct;
  std::unordered_set<std::string_view> seen{""};
  for (const std::string_view name : collector.names) {
    if (seen.insert(name).second) distinct.emplace_back(name);
  }
  return distinct;
}

bool matches_any(std::string_view name, Patterns patterns) {
  return !name.empty() &&
         std::ranges::any_of(patterns, [&](const std::string& own) { return matches_pattern(name, own); });
}

void check_patterns(std::span<const std::string> names, Patterns patterns) {
  constexpr size_t kMostListed = 5;
  for (const std::string& pattern : patterns) {
    const auto matches = [&](const std::string& name) { return matches_pattern(name, pattern); };
    if (pattern == "*" || std::ranges::any_of(names, matches)) continue;
    std::string letters = pattern;
    std::erase(letters, '*');
    const std::string hint = names.empty()
                                 ? "the file names no parts"
                                 : fmt::format("the nearest {} '{}'", names.size() == 1 ? "is" : "are",
                                               fmt::join(nearest_names(letters, names, kMostListed), "', '"));
    throw Error(printable(fmt::format("no part is named '{}'; {}", pattern, hint)));
  }
}

NodePtr with_parts_split_off(const NodePtr& root, const std::function<bool(const FilePart&)>& wanted) {
  std::unordered_map<const Mesh*, std::vector<NodePtr>> split_meshes;
  return rewritten(root, Operands::kLeave, [&](const NodePtr& node) {
    const auto* mesh = std::get_if<MeshPtr>(&node->shape);
    if (mesh == nullptr || (*mesh)->parts.empty()) return node;
    const auto [entry, is_new] = split_meshes.try_emplace(mesh->get());
    std::vector<NodePtr>& pieces = entry->second;
    if (is_new) pieces = nodes_for_parts(**mesh, wanted);
    return pieces.empty() ? node : edited(*node, [&](Node& copy) {
      copy.shape = {};
      copy.children.insert(copy.children.begin(), pieces.begin(), pieces.end());
    });
  });
}

NodePtr only_parts(const NodePtr& root, Patterns patterns) {
  if (std::ranges::count(patterns, "*") > 0) return root;
  std::unordered_map<const Node*, NodePtr> done;
  const NodePtr kept = pruned(with_matches_split_off(root, patterns), patterns, done);
  return kept ? kept : std::make_shared<const Node>();
}

NodePtr without_parts(const NodePtr& root, Patterns patterns) {
  if (std::ranges::count(patterns, "*") > 0) return std::make_shared<const Node>();
  return rewritten(with_matches_split_off(root, patterns), Operands::kLeave,
                   [&](const NodePtr& node) { return matches_any(node->name, patterns) ? nullptr : node; });
}

NodePtr with_part_ids(const NodePtr& root, std::span<const std::string> names) {
  std::unordered_map<std::string_view, uint32_t> ids;
  for (const std::string& name : names) ids.emplace(name, ids.size() + 1);
  const NodePtr numbered = rewritten(root, Operands::kLeave, [&](const NodePtr& node) {
    const auto id = ids.find(node->name);
    return id == ids.end() ? node : edited(*node, [&](Node& copy) { copy.part_id = id->second; });
  });
  return std::make_shared<const Node>(
      Node{.children = {numbered}, .part_id = static_cast<uint32_t>(names.size() + 1)});
}

NodePtr with_part_materials(const NodePtr& root, const PartMaterials& materials) {
  // From 1; or 0 if none is for the name.
  const auto latest = [&](const auto& is_for) {
    const auto last = std::find_if(materials.rbegin(), materials.rend(),
                                   [&](const auto& entry) { return is_for(entry.first); });
    return static_cast<uint32_t>(materials.rend() - last);
  };
  const auto latest_for = [&](std::string_view name) {
    return latest([&](const std::string& pattern) {
      return pattern != "*" && matches_any(name, {&pattern, 1});
    });
  };
  const auto dressed = [&](const NodePtr& node, uint32_t number) {
    if (number == 0) return node;
    return std::make_shared<const Node>(Node{.material = materials[number - 1].second,
                                             .replaces_materials = true,
                                             .children = {node},
                                             .precedence = number});
  };
  const NodePtr named = rewritten(root, Operands::kLeave,
                                  [&](const NodePtr& node) { return dressed(node, latest_for(node->name)); });
  return dressed(named, latest([](const std::string& pattern) { return pattern == "*"; }));
}

}  // namespace raywright
