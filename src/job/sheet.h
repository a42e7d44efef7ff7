// Several views in one picture.
#pragma once

#include "render/camera_rays.h"
#include "render/postprocess.h"
#include "studio/framing.h"

namespace raywright {

struct SheetCell {
  ViewAngles view{};
  Pixel corner{};
  Size size{};
};

/// In rows of one height, as nearly square as they can be. The last row may reach a little past the sheet.
std::vector<SheetCell> lay_out_sheet(Size sheet, std::span<const ViewAngles> views);

void paste(const Picture& view, const SheetCell& cell, Picture& sheet);

/// Makes a cut-out opaque.
void lay_over(const Backdrop& backdrop, float exposure, Picture& sheet);

}  // namespace raywright
