// All of Raywright's public interface. docs/library.md is its manual.
#pragma once

#include "raywright/basics.h"
#include "raywright/rays.h"
#include "raywright/render.h"
#include "raywright/scene.h"
#include "raywright/video.h"
