#include "io/step/assembly.h"

#include <queue>
#include <unordered_set>

#include "base/parallel.h"
#include "io/step/bodies.h"
#include "io/step/products.h"

namespace raywright::step {
namespace {

Value items_of(const Entity& representation) {
  return representation.as("REPRESENTATION", 0)[1];
}

NodePtr placed(NodePtr node, const Transform& transform, MaterialPtr material = {}) {
  if (!node || (transform == Transform{} && !material)) return node;
  return std::make_shared<const Node>(
      Node{.transform = transform, .material = std::move(material), .children = {std::move(node)}});
}

/// In place of its own materials, unless that is null.
NodePtr painted(NodePtr node, MaterialPtr material) {
  if (!node || !material) return node;
  return std::make_shared<const Node>(
      Node{.material = std::move(material), .replaces_materials = true, .children = {std::move(node)}});
}

/// A part in a file of its own goes by the name that its assembly has for it.
NodePtr renamed(NodePtr part, std::string name) {
  if (!part || part->name.empty() || name.empty()) return part;
  return std::make_shared<const Node>(Node{.name = std::move(name), .children = part->children});
}

/// Null if they all are.
NodePtr group(std::vector<NodePtr> children, std::string name = {}) {
  std::erase(children, nullptr);
  if (children.empty()) return nullptr;
  if (children.size() == 1 && name.empty()) return children.front();
  return std::make_shared<const Node>(Node{.name = std::move(name), .children = std::move(children)});
}

class AssemblyReader {
 public:
  AssemblyReader(const ExchangeFile& file, const OtherFile& other_file, const WarningSink& warn)
      : file_(file), other_file_(other_file), budget_(file), index_(file), styles_(file, warn) {}

  NodePtr read(std::vector<std::string>& faults) && {
    for (const auto& [id, product] : index_.products) node_of(product);
    std::vector<NodePtr> roots;
    for (const auto& [id, product] : index_.products) {
      if (!components_.contains(id)) roots.push_back(nodes_.at(id));
    }
    if (!group(roots)) roots = {shapes_of_no_product()};
    read_bodies(faults);
    return group(std::move(roots));
  }

 private:
  /// A body, and the node that waits for its mesh.
  struct PendingBody {
    Entity item;
    Context context;
    MaterialPtr material;
    std::shared_ptr<Node> node = std::make_shared<Node>();
    std::vector<std::string> faults{};
  };

  /// What some representations hold.
  struct Shapes {
    /// Triangles that come with exact shapes are only another form of them.
    std::vector<std::pair<PendingBody, Transform>> exact, tessellated;
    std::vector<NodePtr> mapped;
    /// Mapped items that are other products' shapes, by those products.
    std::multimap<uint64_t, NodePtr> components;
    std::unordered_set<uint64_t> representations;
  };

  /// Makes each entity's node once.
  template <typename Make>
  NodePtr once(const Entity& entity, const Make& make) {
    constexpr size_t kMostLevels = 256;
    if (const auto known = nodes_.find(entity.id()); known != nodes_.end()) return known->second;
    if (!unfinished_.insert(entity.id()).second) entity.fail("this assembly contains itself");
    if (unfinished_.size() > kMostLevels)
      entity.fail("assemblies are nested more deeply than the limit of 256");
    NodePtr node = make();
    unfinished_.erase(entity.id());
    return nodes_[entity.id()] = std::move(node);
  }

  NodePtr node_of(const Product& product) {
    return once(product.definition, [&] {
      Shapes shapes = gather(product.representations, product.definition.id());
      std::vector<NodePtr> children{own_shapes(shapes, product.name())};
      std::unordered_set<uint64_t> related;
      for (const Occurrence& occurrence : product.occurrences) {
        if (occurrence.relationship) related.insert(occurrence.product.id());
        if (occurrence.relationship || !shapes.components.contains(occurrence.product.id()))
          children.push_back(node_of(occurrence, shapes));
      }
      // Some files place a component both ways.
      for (const auto& [id, node] : shapes.components) {
        if (!related.contains(id)) children.push_back(node);
      }
      NodePtr node = group(std::move(children));
      if (node || product.files.empty()) return node;
      return renamed(other_file_(product.files.front(), product.definition), product.name());
    });
  }

  NodePtr component(uint64_t definition) {
    components_.insert(definition);
    return node_of(index_.products.at(definition));
  }

  NodePtr node_of(const Occurrence& occurrence, const Shapes& assembly) {
    const MaterialPtr material = styles_.of(
        occurrence.usage, occurrence.relationship ? styles_.of(*occurrence.relationship, nullptr) : nullptr);
    const NodePtr node = painted(component(occurrence.product.id()), material);
    if (!occurrence.relationship) {
      const Shapes own = gather(occurrence.representations, 0);
      return own.components.empty() ? node : own.components.begin()->second;
    }
    // The first should be the component's, but exporters differ.
    const auto [first, second] = ends_of(*occurrence.relationship);
    const Transform transform = transform_of(*occurrence.relationship);
    const bool is_turned =
        assembly.representations.contains(first.id()) && !assembly.representations.contains(second.id());
    return placed(node, is_turned ? transform.inverse() : transform);
  }

  /// From the space of its first representation to that of its second.
  Transform transform_of(const Entity& relationship) {
    if (!relationship.is("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")) return {};
    const auto [first, second] = ends_of(relationship);
    const Entity own = relationship.as("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION", 4)[0].entity();
    if (!own.is("ITEM_DEFINED_TRANSFORMATION")) return context_of(second).placement(own);
    Value from = own[2], to = own[3];
    if (!holds(first, from.id()) && holds(first, to.id()) && holds(second, from.id())) std::swap(from, to);
    return context_of(second).placement(to.entity()) * context_of(first).placement(from.entity()).inverse();
  }

  /// Finding it passes over all of a representation's items, of which an assembly has one for each component.
  const Context& context_of(const Entity& representation) {
    return contexts_.try_emplace(representation.id(), representation, budget_).first->second;
  }

  /// The definition of the product whose shape it is, itself or by a relationship; else 0.
  uint64_t owner_of(const Entity& representation) const {
    if (index_.owners.contains(representation.id())) return index_.owners.at(representation.id());
    for (auto [link, end] = index_.relationships.equal_range(representation.id()); link != end; ++link) {
      for (const Entity& other : ends_of(link->second)) {
        if (index_.owners.contains(other.id())) return index_.owners.at(other.id());
      }
    }
    return 0;
  }

  bool holds(const Entity& representation, uint64_t item) {
    const auto [entry, is_new] = items_.try_emplace(representation.id());
    if (is_new)
      items_of(representation).each([&ids = entry->second](const Value& own) { ids.insert(own.id()); });
    return entry->second.contains(item);
  }

  /// From these, and from those that are related to them and belong to no other product.
  Shapes gather(const std::vector<Entity>& representations, uint64_t owner) {
    Shapes shapes;
    std::queue<std::pair<Entity, Transform>> reached;
    const auto reach = [&](const Entity& representation, const Transform& transform) {
      if (shapes.representations.insert(representation.id()).second)
        reached.emplace(representation, transform);
    };
    for (const Entity& representation : representations) reach(representation, {});
    for (; !reached.empty(); reached.pop()) {
      const auto& [representation, transform] = reached.front();
      add_items(representation, transform, owner, shapes);
      for (auto [link, end] = index_.relationships.equal_range(representation.id()); link != end; ++link) {
        budget_.spend(1, link->second);
        const auto [first, second] = ends_of(link->second);
        const bool leads_to_first = second.id() == representation.id();
        const Entity& other = leads_to_first ? first : second;
        if (index_.owners.contains(other.id())) continue;
        const Transform step = transform_of(link->second);
        reach(other, transform * (leads_to_first ? step : step.inverse()));
      }
    }
    return shapes;
  }

  void add_items(const Entity& representation, const Transform& transform, uint64_t owner, Shapes& shapes) {
    const Context& context = context_of(representation);
    const MaterialPtr material = styles_.of(representation, nullptr);
    items_of(representation).each([&](const Value& reference) {
      if (!reference.is_given()) return;
      const Entity item = reference.entity();
      budget_.spend(1, item);
      if (is_brep(item)) shapes.exact.emplace_back(PendingBody{item, context, material}, transform);
      if (is_tessellated(item))
        shapes.tessellated.emplace_back(PendingBody{item, context, material}, transform);
      if (!item.is("MAPPED_ITEM")) return;
      const Entity own = item.as("MAPPED_ITEM", 1), map = own[0].entity(), source = map[1].entity();
      const Transform place = transform * context.placement(own[1].entity()) *
                              context_of(source).placement(map[0].entity()).inverse();
      if (const uint64_t product = owner_of(source); product != 0 && product != owner) {
        shapes.components.emplace(product, placed(component(product), place, styles_.of(item, material)));
      } else {
        shapes.mapped.push_back(placed(node_of_mapped(source), place, styles_.of(item, material)));
      }
    });
  }

  NodePtr node_of_mapped(const Entity& representation) {
    return once(representation, [&] { return all_shapes(gather({representation}, 0)); });
  }

  NodePtr all_shapes(Shapes shapes) {
    std::vector<NodePtr> children{own_shapes(shapes, "")};
    for (const auto& [id, node] : shapes.components) children.push_back(node);
    return group(std::move(children));
  }

  NodePtr own_shapes(Shapes& shapes, std::string name) {
    std::vector<NodePtr> children = std::move(shapes.mapped);
    std::unordered_set<uint64_t> seen;
    for (auto& [body, transform] : shapes.exact.empty() ? shapes.tessellated : shapes.exact) {
      if (!seen.insert(body.item.id()).second) continue;
      const auto [entry, is_new] = nodes_.try_emplace(body.item.id(), body.node);
      children.push_back(placed(entry->second, transform));
      if (is_new) bodies_.push_back(std::move(body));
    }
    return group(std::move(children), std::move(name));
  }

  /// For a file that ties its shapes to no product, or only to an aspect of one.
  NodePtr shapes_of_no_product() {
    return all_shapes(
        gather(file_.all_of({"ADVANCED_BREP_SHAPE_REPRESENTATION", "FACETED_BREP_SHAPE_REPRESENTATION",
                             "MANIFOLD_SURFACE_SHAPE_REPRESENTATION", "TESSELLATED_SHAPE_REPRESENTATION",
                             "SHAPE_REPRESENTATION"}),
               0));
  }

  void read_bodies(std::vector<std::string>& faults) {
    // So that of several errors, the same is always given.
    std::vector<std::exception_ptr> errors(bodies_.size());
    parallel_for(bodies_.size(), 1, [&](size_t i) {
      auto& [item, context, material, node, own_faults] = bodies_[i];
      try {
        Mesh mesh = is_brep(item) ? read_brep(item, context, styles_, material, own_faults)
                                  : read_tessellated(item, context, styles_, material);
        if (!mesh.corners.empty()) node->shape = std::make_shared<const Mesh>(std::move(mesh));
      } catch (const Error&) {
        errors[i] = std::current_exception();
      }
    });
    for (size_t i = 0; i < bodies_.size(); ++i) {
      if (errors[i]) std::rethrow_exception(errors[i]);
      faults.insert(faults.end(), bodies_[i].faults.begin(), bodies_[i].faults.end());
    }
  }

  const ExchangeFile& file_;
  const OtherFile& other_file_;
  Budget budget_;
  const ProductIndex index_;
  const Styles styles_;
  /// These go by the ids of entities. Products, mapped representations and bodies have nodes.
  std::unordered_map<uint64_t, NodePtr> nodes_;
  std::unordered_set<uint64_t> unfinished_, components_;
  std::unordered_map<uint64_t, std::unordered_set<uint64_t>> items_;
  std::unordered_map<uint64_t, Context> contexts_;
  std::vector<PendingBody> bodies_;
};

}  // namespace

NodePtr read_assembly(const ExchangeFile& file, const OtherFile& other_file, const WarningSink& warn,
                      std::vector<std::string>& faults) {
  return AssemblyReader(file, other_file, warn).read(faults);
}

}  // namespace raywright::step
