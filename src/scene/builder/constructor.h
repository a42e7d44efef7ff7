// The constructors of all that a scene is made of. docs/scenes.md describes them.
//
// Each is a struct with `kHeading`; with fields, and a `declare(Schema&)` that names them; and with a
// `make(const Call&)` that returns one kind of Object once they are filled in.
#pragma once

#include "scene/builder/builder.h"
#include "scene/builder/schema.h"

namespace raywright {

struct Call {
  const Table& arguments;
  Builder& builder;

  /// For what one parameter alone cannot check.
  Value operator[](std::string_view key) const { return arguments[key]; }
};

class Constructor {
 public:
  /// `family` is the table of the reference that has it.
  template <typename Maker>
  static Constructor of(std::string_view family) {
    Schema description;
    Maker().declare(description);
    const auto make = [](const Call& call, Schema& schema) -> Object {
      Maker maker;
      maker.declare(schema);
      return maker.make(call);
    };
    using Result = decltype(std::declval<Maker>().make(std::declval<Call>()));
    return {Maker::kHeading, family, kind_of<Result>().type, description.parameters(), make};
  }

  /// From a table. Throws if that does not suit the parameters.
  Object operator()(const Value& arguments, Builder& builder) const;
  bool takes_items() const { return most_items_ > 0; }

  Heading heading;
  std::string_view family, result_type;
  std::vector<Parameter> parameters;

 private:
  using Make = Object (*)(const Call&, Schema&);

  Constructor(Heading heading, std::string_view family, std::string_view result_type,
              std::vector<Parameter> parameters, Make make);

  Make make_;
  std::vector<std::string> keys_;
  size_t most_items_ = 0;
};
using Constructors = std::vector<Constructor>;

const Constructors& all_constructors();

// Each file of them lists its own.
Constructors group_constructors();
Constructors shape_constructors();
Constructors curve_constructors();
Constructors patch_constructors();
Constructors mesh_constructors();
Constructors material_constructors();
Constructors medium_constructors();
Constructors light_constructors();
Constructors motion_constructors();

}  // namespace raywright
