#pragma once
#include <span>

#include "haarrier/annotations.h"
#include "haarrier/scene.h"

// Reports are written for one form of data each. These give the others that form.
namespace haarrier {

/// Borrows the scenes' pixels.
Dataset as_dataset(std::span<const Scene> scenes);
Annotations as_annotations(const Dataset& dataset);
/// The samples of a .vec file share its path. This calls them "sample 0" and so on, with it as their origin.
Annotations with_samples_named(Annotations annotations);
/// For read_listed_gray. It has no boxes.
AnnotatedImage source_of(const LabelledImage& image);

}  // namespace haarrier
