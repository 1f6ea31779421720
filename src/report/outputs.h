#pragma once
#include <span>

#include "io/input_guard.h"

// What the command and the Python package check before a job writes anything.
namespace haarrier {

/// Adds the annotation files and the images of a Dataset or of Annotations.
template <typename Data>
void add_inputs(InputGuard& inputs, const Data& data) {
  for (const auto& file : data.files) inputs.add(file);
  for (const auto& image : data.images) inputs.add(image.path);
  if constexpr (requires { data.unannotated; }) {
    for (const auto& image : data.unannotated) inputs.add(image);
  }
}

/// Throws Error if two of them are one file. They need not exist, and empty ones are passed over.
void check_outputs_differ(std::span<const std::filesystem::path> outputs);

}  // namespace haarrier
