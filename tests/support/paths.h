// Path tracing with its short cuts chosen by the test.
#pragma once

#include "render/expose.h"
#include "render/methods/path.h"

namespace raywright {

/// Without lanes, paths go one at a time.
inline Film film_with(const Shot& shot, const RenderSettings& settings, const LaneSet* lanes,
                      const Guide* guide = nullptr) {
  class Paths final : public Method {
   public:
    Paths(Tracing& tracing, const PathOptions& options) : tracing_(tracing), options_(options) {}
    std::unique_ptr<Shader> make_shader() override {
      return std::make_unique<PathTracer>(tracing_, options_);
    }

   private:
    Tracing& tracing_;
    PathOptions options_;
  };
  Paths method(shot.tracing, {PathOptions::of(settings), guide, lanes});
  return expose(shot, method, settings);
}

}  // namespace raywright
