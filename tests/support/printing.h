#pragma once
#include <ostream>

#include "haarrier/detector.h"

namespace haarrier {

template <typename T>
std::ostream& operator<<(std::ostream& out, const Rectangle<T>& r) {
  return out << r.width << 'x' << r.height << '+' << r.x << '+' << r.y;
}

inline std::ostream& operator<<(std::ostream& out, const Detection& d) {
  return out << d.box << " n=" << d.neighbors << " weight=" << d.weight << " score=" << d.score;
}

}  // namespace haarrier
