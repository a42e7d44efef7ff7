// The header of a PLY file, which describes the tables that follow it.
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "io/text.h"

namespace raywright {

enum class PlyType : uint8_t {
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kFloat,
  kDouble
};

size_t size_of(PlyType type);

/// What a property means to a picture. Those before kIndices are single numbers, and the rest lists.
enum class PlyRole : uint8_t {
  kOther,
  kX,
  kY,
  kZ,
  kNormalX,
  kNormalY,
  kNormalZ,
  kRed,
  kGreen,
  kBlue,
  kU,
  kV,
  kTexture,
  // Of a Gaussian splat.
  kHarmonicRed,
  kHarmonicGreen,
  kHarmonicBlue,
  kOpacity,
  kScaleX,
  kScaleY,
  kScaleZ,
  kTurnW,
  kTurnX,
  kTurnY,
  kTurnZ,
  kIndices,
  kUvs
};

struct PlyProperty {
  PlyType type{};
  /// Set for a list, each of which starts with its length.
  std::optional<PlyType> length_type{};
  PlyRole role = PlyRole::kOther;
};

/// A table of `count` rows.
struct PlyElement {
  /// In lower case.
  std::string name;
  size_t count = 0;
  std::vector<PlyProperty> properties{};

  /// Null if no property has the role.
  const PlyProperty* find(PlyRole role) const;
};

struct PlyHeader {
  /// Of a binary body; none for text.
  std::optional<std::endian> byte_order;
  std::vector<PlyElement> elements;
  std::vector<std::string> texture_names;
};

/// Leaves the cursor on the body's first byte.
PlyHeader read_ply_header(TextScanner& text);

}  // namespace raywright
