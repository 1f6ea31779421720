#pragma once
#include <span>

#include "detect/descriptor.h"

namespace haarrier {

/// The refiner's inputs for a box. They last until this thread's next call.
const uint8_t* describe_box(const Refiner& refiner, const Mipmap& image, const Box& box);

/// The box moved onto the object by the fitter, from the box's descriptor.
Box refit(const Network& fitter, const uint8_t* descriptor, const Box& box);

struct Refined {
  Box box;
  double opinion;  ///< The log-odds that the box frames an object.
};

Refined refine(const Refiner& refiner, const Mipmap& image, const Box& box);

/// The fitter's four outputs that take `box` to `object`.
std::array<float, 4> correction_between(const Box& box, const Box& object);

}  // namespace haarrier
