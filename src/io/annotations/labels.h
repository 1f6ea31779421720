#pragma once
#include <string>

#include "haarrier/annotations.h"

namespace haarrier {

/// Drops the boxes that choose_label would, and keeps the labels and scores of the rest. Boxes without a
/// label are given this one.
void keep_label(Annotations& annotations, const std::string& label);

}  // namespace haarrier
