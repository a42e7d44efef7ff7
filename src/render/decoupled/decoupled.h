// Path tracing for drafts and turntables, where soft light falls on surfaces that do not mirror.
//
// Such light changes slowly over a surface, and from frame to frame, while outlines are sharp. So the two are
// sampled apart (Ragan-Kelley et al. 2011): costly paths at a grid of points, which share what they find, and
// cheap camera rays wherever there is an edge, each taking the light of the points that are like it (Chajdas,
// McGuire and Luebke 2011).
#pragma once

#include "render/decoupled/light_field.h"
#include "render/develop.h"

namespace raywright {

bool suits_decoupling(const Shot& shot);

/// The field is the shot's own, and has been smoothed.
Picture paint(const Shot& shot, const LightField& field, const RenderSettings& settings);

}  // namespace raywright
