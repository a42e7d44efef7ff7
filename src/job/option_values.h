// The values of options that have a syntax of their own.
#pragma once

#include "job/request.h"
#include "scene/builder/value.h"

namespace raywright {

inline constexpr size_t kMostSheetViews = 64;

/// By Pass.
const std::vector<std::string>& pass_names();
const std::vector<std::string>& view_names();
/// The studio's lightings, and the sky.
const std::vector<std::string>& surroundings_names();
const std::vector<std::string>& axis_names();
/// By its index among those names.
Vec3d axis_direction(size_t index);

ViewAngles read_angles(const Value& value);
/// A name, or angles.
ViewAngles read_view(const Value& value);
/// "lid*=glass,#e8641b"
PartLook read_part_look(const Value& value);
/// "z", "-x" or "y=2.5"
Section read_section(const Value& value);
/// "radius=3"
void add_parameter(const Value& value, std::map<std::string, std::string>& parameters);

}  // namespace raywright
