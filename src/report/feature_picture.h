#pragma once
#include "haarrier/cascade.h"
#include "haarrier/image.h"

namespace haarrier {

/// Paints a feature on a picture of the window that is enlarged `zoom` times. Haar rectangles are white if
/// their weight is negative, and otherwise black. LBP and HOG are a white grid with one cell filled: the
/// centre, or the one measured.
void paint_feature(GrayImage& picture, int zoom, FeatureKind kind, const Feature& feature);

}  // namespace haarrier
