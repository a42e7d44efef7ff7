// pbrt's materials.
#pragma once

#include "io/pbrt/values.h"

namespace raywright::pbrt {

struct MaterialDefinition : Definition<MaterialPtr> {
  std::string name{};
};

/// One that is made already, or null for the default; or one that has to wait for the file's end.
using MaterialChoice = std::variant<MaterialPtr, MaterialDefinition*>;

class Materials {
 public:
  explicit Materials(Values& values) : values_(values) {}

  /// Both throw unless pbrt-v4 has that type. What they give lasts as long as this does.
  MaterialChoice add(const Parameters& parameters);
  void define(const std::string& name, Parameters parameters);
  /// It may be defined later.
  MaterialDefinition& named(const std::string& name, const Place& place);

  /// Throws if it has never been defined.
  const MaterialPtr& made(MaterialDefinition& definition);

 private:
  MaterialPtr make(const Parameters& own, const std::string& name);

  Values& values_;
  std::deque<MaterialDefinition> unnamed_;
  /// One that is not yet defined has no family.
  std::map<std::string, MaterialDefinition> named_;
  size_t depth_ = 0;
};

}  // namespace raywright::pbrt
