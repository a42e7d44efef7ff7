// Mitsuba's media.
#pragma once

#include "io/mitsuba/values.h"

namespace raywright::mitsuba {

class MediumList {
 public:
  /// `is_heeded` says whether the file's own integrator shows media.
  MediumList(Values& values, bool is_heeded) : values_(values), is_heeded_(is_heeded) {}

  /// Its grids lie in the scene's space. Null for none.
  MediumPtr of(const Plugin* plugin);
  /// The coefficients of a Mitsuba 0.6 medium or <subsurface>.
  Medium old_coefficients(const Plugin& own);

 private:
  /// A constant, which a grid may multiply.
  struct Field {
    Color value;
    Volume volume{};
  };

  MediumPtr make(const Plugin& own);
  Field field(const Plugin& owner, std::string_view name, float fallback);
  float anisotropy(const Plugin& own);

  Values& values_;
  bool is_heeded_;
  std::map<const Plugin*, MediumPtr> known_;
  std::map<const Plugin*, Field> fields_;
};

}  // namespace raywright::mitsuba
