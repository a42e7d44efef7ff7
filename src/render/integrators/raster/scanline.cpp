#include "render/integrators/raster/scanline.h"

namespace raywright {

void EdgeTable::clear() {
  trapezoids_.clear();
  active_.clear();
  starting_.resize(strip_.lines());
  for (std::vector<uint32_t>& bucket : starting_) bucket.clear();
}

void EdgeTable::add(const Trapezoid& trapezoid) {
  // Most of a dense mesh falls between the samples, and need never be kept.
  for (int line = trapezoid.first_line; line < trapezoid.end_line; ++line) {
    const auto [begin, end] = trapezoid.span(line, strip_.starts[line].x, strip_.width);
    if (begin == end) continue;
    starting_[line].push_back(static_cast<uint32_t>(trapezoids_.size()));
    trapezoids_.push_back(trapezoid);
    return;
  }
}

void EdgeTable::sweep() {
  for (int line = 0; line < strip_.lines(); ++line) {
    std::erase_if(active_, [&](uint32_t i) { return trapezoids_[i].end_line <= line; });
    active_.insert(active_.end(), starting_[line].begin(), starting_[line].end());
    spans_.clear();
    for (const uint32_t i : active_) {
      const ScanSpan columns = trapezoids_[i].span(line, strip_.starts[line].x, strip_.width);
      if (columns.begin < columns.end) spans_.push_back({columns, i});
    }
    std::ranges::sort(spans_, {}, [](const ActiveSpan& span) { return span.columns.begin; });
    sweep_line(line);
  }
}

void EdgeTable::sweep_line(int line) {
  auto next = spans_.begin();
  for (int begin = 0; begin < strip_.width;) {
    for (; next != spans_.end() && next->columns.begin == begin; ++next) open_.push_back(*next);
    int end = next != spans_.end() ? next->columns.begin : strip_.width;
    for (const ActiveSpan& span : open_)
      end = std::min(end, trapezoids_[span.trapezoid].has_masks ? begin + 1 : span.columns.end);
    const uint32_t nearest = nearest_at(begin, line);
    fill(line, {begin, end}, nearest, end - begin == 1 ? nearest : nearest_at(end - 1, line));
    std::erase_if(open_, [&](const ActiveSpan& span) { return span.columns.end == end; });
    begin = end;
  }
}

/// Planes are straight, so one that is nearest at both ends is so all the way. Else they cut through one
/// another.
void EdgeTable::fill(int line, ScanSpan columns, uint32_t nearest_at_begin, uint32_t nearest_at_end) {
  if (nearest_at_begin != nearest_at_end) {
    const int middle = (columns.begin + columns.end) / 2;
    fill(line, {columns.begin, middle}, nearest_at_begin, nearest_at(middle - 1, line));
    fill(line, {middle, columns.end}, nearest_at(middle, line), nearest_at_end);
  } else if (nearest_at_begin != kNone) {
    std::fill_n(&strip_.seen[strip_.index(columns.begin, line)], columns.end - columns.begin,
                trapezoids_[nearest_at_begin].drawn);
  }
}

uint32_t EdgeTable::nearest_at(int column, int line) {
  uint32_t nearest = kNone;
  float greatest = -kInfinity;
  for (const ActiveSpan& span : open_) {
    const Trapezoid& trapezoid = trapezoids_[span.trapezoid];
    const float nearness = trapezoid.nearness.at(strip_.place(column, line));
    if (nearness < greatest || (nearness == greatest && span.trapezoid > nearest)) continue;
    if (trapezoid.has_masks && surfaces_.is_masked_out(trapezoid.drawn, strip_, column, line)) continue;
    nearest = span.trapezoid;
    greatest = nearness;
  }
  return nearest;
}

}  // namespace raywright
