// A STEP file's products: their shapes, what they are assembled from, and the other files that they are in.
#pragma once

#include <map>
#include <unordered_map>

#include "io/step/exchange_file.h"

namespace raywright::step {

/// One use of a product in an assembly.
struct Occurrence {
  Entity usage, product;
  /// What places it, if any: a relationship of two representations, or those that hold a mapped item.
  std::optional<Entity> relationship{};
  std::vector<Entity> representations{};
};

struct Product {
  Entity definition;
  std::vector<Entity> representations{};
  std::vector<Occurrence> occurrences{};
  /// The names of STEP files that describe it.
  std::vector<std::string> files{};

  /// Or its id, if that is blank.
  std::string name() const;
};

/// The file links these the other way, from a part to its whole.
struct ProductIndex {
  explicit ProductIndex(const ExchangeFile& file);

  /// By the id of the definition.
  std::map<uint64_t, Product> products;
  /// By the id of a representation: the definition that has it, and its relationships that place no product.
  std::unordered_map<uint64_t, uint64_t> owners;
  std::unordered_multimap<uint64_t, Entity> relationships;
};

/// The two representations that it relates.
std::array<Entity, 2> ends_of(const Entity& relationship);

}  // namespace raywright::step
