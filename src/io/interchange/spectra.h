// From spectra to RGB.
#pragma once

#include <functional>
#include <vector>

#include "image/color.h"

namespace raywright::interchange {

/// Of a wavelength in nanometres.
using Spectrum = std::function<double(double)>;

/// The integral of CIE's y curve, in nanometres.
inline constexpr float kLuminousWidth = 106.857F;

/// Straight between wavelengths and their values, which come in turn, and 0 beyond. Throws unless they rise.
Spectrum sampled_spectrum(std::vector<double> pairs);

/// By Planck's law, in W / (m² sr nm).
Spectrum blackbody(double kelvin);
/// The same, but 1 at its peak.
Spectrum unit_blackbody(double kelvin);

/// A spectrum of ones has a luminance of 1. What lies beyond sRGB's gamut is cut off.
Color light_color(const Spectrum& spectrum);
/// Under daylight, so a spectrum of ones is white.
Color reflectance_color(const Spectrum& spectrum);

/// With a luminance of 1, as is the second unless it is black.
Color color_of_chromaticity(double x, double y);
Color with_unit_luminance(Color color);

}  // namespace raywright::interchange
