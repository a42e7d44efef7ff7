#include "job/sheet.h"

#include "base/error.h"

namespace raywright {

std::vector<SheetCell> lay_out_sheet(Size sheet, std::span<const ViewAngles> views) {
  // Most things look a little wider than high.
  constexpr double kBestAspect = 1.25;
  const auto count = static_cast<int>(views.size());
  const auto rounded_up = [](int whole, int parts) { return (whole + parts - 1) / parts; };
  const auto room = [&](int rows) {
    return std::min(sheet.width / kBestAspect / rounded_up(count, rows),
                    static_cast<double>(sheet.height) / rows);
  };
  int rows = 1;
  for (int more = 2; more <= count; ++more) rows = room(more) > room(rows) ? more : rows;
  if (room(rows) < 1) throw Error("the picture is too small for so many views");
  const int height = rounded_up(sheet.height, rows);
  std::vector<SheetCell> cells;
  for (int row = 0; row < rows; ++row) {
    const int columns = rounded_up(count - static_cast<int>(cells.size()), rows - row);
    for (int column = 0; column < columns; ++column) {
      const int left = column * sheet.width / columns, right = (column + 1) * sheet.width / columns;
      cells.push_back({views[cells.size()], {left, row * height}, {right - left, height}});
    }
  }
  return cells;
}

void paste(const Picture& view, const SheetCell& cell, Picture& sheet) {
  const auto copy = [&](const auto& from, auto& to) {
    for (int y = 0; y < std::min(from.size.height, to.size.height - cell.corner.y); ++y)
      std::copy_n(&from.at(0, y), from.size.width, &to.at(cell.corner.x, cell.corner.y + y));
  };
  if (!view.shadow.pixels.empty() && sheet.shadow.pixels.empty())
    sheet.shadow = Image(sheet.subject.size, Color::all(1));
  copy(view.subject, sheet.subject);
  copy(view.shadow, sheet.shadow);
}

void lay_over(const Backdrop& backdrop, float exposure, Picture& sheet) {
  const auto [width, height] = sheet.subject.size;
  for (int y = 0; y < height; ++y) {
    const Color behind = backdrop.at(y, height) * exposure;
    for (int x = 0; x < width; ++x) {
      Rgba& pixel = sheet.subject.at(x, y);
      const Color shaded = sheet.shadow.pixels.empty() ? behind : behind * sheet.shadow.at(x, y);
      pixel = {pixel.color + shaded * (1 - pixel.alpha)};
    }
  }
  sheet.shadow = {};
}

}  // namespace raywright
