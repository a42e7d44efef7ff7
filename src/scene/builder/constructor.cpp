#include "scene/builder/constructor.h"

namespace raywright {

Constructor::Constructor(Heading heading, std::string_view family, std::string_view result_type,
                         std::vector<Parameter> parameters, Make make)
    : heading(heading),
      family(family),
      result_type(result_type),
      parameters(std::move(parameters)),
      make_(make) {
  for (const Parameter& parameter : this->parameters) {
    if (parameter.position == 0) keys_.push_back(parameter.name);
    most_items_ =
        std::max(most_items_, parameter.position == Key::kAllItems ? Table::kAnyItems
                                                                   : static_cast<size_t>(parameter.position));
  }
}

Object Constructor::operator()(const Value& arguments, Builder& builder) const {
  const Table table(arguments, keys_, most_items_);
  Schema schema([&](const Key& key) {
    return key.position > 0 ? table.item(key.position, key.name) : table[key.name];
  });
  return make_({table, builder}, schema);
}

const Constructors& all_constructors() {
  static const Constructors kAll = [] {
    Constructors all;
    for (const auto list :
         {group_constructors, shape_constructors, curve_constructors, patch_constructors, mesh_constructors,
          material_constructors, medium_constructors, light_constructors, motion_constructors})
      std::ranges::copy(list(), std::back_inserter(all));
    return all;
  }();
  return kAll;
}

}  // namespace raywright
