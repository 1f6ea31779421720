#pragma once
#include <memory>
#include <new>

namespace haarrier {

/// Something that a C library made, with the function that frees it.
template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// For makers that return null only when memory runs out.
template <typename T>
Owned<T> own(T* made, void (*release)(T*)) {
  if (made == nullptr) throw std::bad_alloc();
  return {made, release};
}

}  // namespace haarrier
