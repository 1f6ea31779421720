#pragma once
#include <cstdlib>
inline double P(const char* n, double d) {
  const char* v = getenv(n);
  return v ? atof(v) : d;
}
