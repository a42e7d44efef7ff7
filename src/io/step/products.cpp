#include "io/step/products.h"

#include <filesystem>
#include <unordered_set>

#include "io/formats.h"

namespace raywright::step {
namespace {

bool is_step_file(const std::string& name) {
  const ModelFormat* format = format_named_by(name);
  return format != nullptr && format->read == read_step;
}

/// What a PRODUCT_DEFINITION_SHAPE is the shape of; 0 for any other property.
uint64_t subject_of(const Value& property) {
  const Entity shape = property.entity();
  return shape.is("PRODUCT_DEFINITION_SHAPE") && shape[2].is_reference() ? shape[2].id() : 0;
}

/// As the CAx Implementor Forum's recommended practices for external references have it.
void find_files(const std::vector<Entity>& entities, std::map<uint64_t, Product>& products) {
  std::unordered_map<uint64_t, std::string> locations;
  for (const Entity& entity : entities) {
    if (!entity.is("APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT") || !is_step_file(entity[0].text())) continue;
    entity[3].each([&](const Value& document) { locations[document.id()] = entity[0].text(); });
  }
  const auto add = [&](const Value& document, uint64_t definition) {
    const auto product = products.find(definition);
    if (product == products.end()) return;
    const auto location = locations.find(document.id());
    const Entity own = document.entity().as("DOCUMENT", 0);
    for (const std::string& name :
         {location != locations.end() ? location->second : "", own[0].text(), own[1].text()}) {
      if (is_step_file(name)) return product->second.files.push_back(name);
    }
  };
  for (const Entity& entity : entities) {
    if (entity.is("APPLIED_DOCUMENT_REFERENCE"))
      entity[2].each([&](const Value& item) { add(entity[0], item.id()); });
    if (entity.is("PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"))
      entity[4].each([&](const Value& document) { add(document, entity.id()); });
  }
}

}  // namespace

std::string Product::name() const {
  const Entity product = definition.as("PRODUCT_DEFINITION", 0)[2].entity()[2].entity();
  const std::string own = product[1].text();
  return own.empty() ? product[0].text() : own;
}

std::array<Entity, 2> ends_of(const Entity& relationship) {
  const Entity own = relationship.as("REPRESENTATION_RELATIONSHIP", 0);
  return {own[2].entity(), own[3].entity()};
}

ProductIndex::ProductIndex(const ExchangeFile& file) {
  const std::vector<Entity> entities =
      file.all_of({"PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS",
                   "NEXT_ASSEMBLY_USAGE_OCCURRENCE", "SHAPE_DEFINITION_REPRESENTATION",
                   "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION", "SHAPE_REPRESENTATION_RELATIONSHIP",
                   "APPLIED_DOCUMENT_REFERENCE", "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT"});
  std::map<uint64_t, Occurrence> occurrences;
  const auto usage_of = [](const Entity& entity) { return entity.as("PRODUCT_DEFINITION_RELATIONSHIP", 0); };
  for (const Entity& entity : entities) {
    if (entity.is_any_of({"PRODUCT_DEFINITION", "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS"}))
      products.emplace(entity.id(), Product{entity});
    if (entity.is("NEXT_ASSEMBLY_USAGE_OCCURRENCE"))
      occurrences.emplace(entity.id(), Occurrence{entity, usage_of(entity)[4].entity()});
  }
  std::unordered_set<uint64_t> placing;
  for (const Entity& entity : entities) {
    if (entity.is("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION")) {
      placing.insert(entity[0].id());
      if (const auto own = occurrences.find(subject_of(entity[1])); own != occurrences.end())
        own->second.relationship = entity[0].entity();
    } else if (entity.is("SHAPE_DEFINITION_REPRESENTATION") && entity[0].is_given() && entity[1].is_given()) {
      const uint64_t subject = subject_of(entity[0]);
      if (const auto own = occurrences.find(subject); own != occurrences.end())
        own->second.representations.push_back(entity[1].entity());
      if (const auto own = products.find(subject); own != products.end()) {
        own->second.representations.push_back(entity[1].entity());
        owners.emplace(entity[1].id(), subject);
      }
    }
  }
  for (const Entity& entity : entities) {
    if (!entity.is("SHAPE_REPRESENTATION_RELATIONSHIP") || placing.contains(entity.id())) continue;
    for (const Entity& end : ends_of(entity)) relationships.emplace(end.id(), entity);
  }
  for (auto& [id, occurrence] : occurrences) {
    const auto assembly = products.find(usage_of(occurrence.usage)[3].entity().id());
    if (assembly != products.end() && products.contains(occurrence.product.id()))
      assembly->second.occurrences.push_back(std::move(occurrence));
  }
  find_files(entities, products);
}

}  // namespace raywright::step
