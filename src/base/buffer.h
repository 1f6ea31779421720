#pragma once
#include <cstddef>
#include <memory>
#include <new>

namespace haarrier {

/// The widest vector. Kernels work in whole vectors, so rows that they touch need this much slack.
inline constexpr int kVectorBytes = 64;

template <typename T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Uninitialised, vector-aligned working memory that only ever grows.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t count) { reserve(count); }

  /// Room for `count` items and a vector more. The contents are lost if it has to grow.
  T* reserve(size_t count) {
    if (count > capacity_) {
      capacity_ = 0;
      items_.reset();
      items_.reset(static_cast<T*>(::operator new(count * sizeof(T) + kVectorBytes, kAlignment)));
      capacity_ = count;
    }
    return data();
  }

  T* data() { return items_.get(); }
  const T* data() const { return items_.get(); }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }

 private:
  static constexpr std::align_val_t kAlignment{kVectorBytes};
  struct Free {
    void operator()(T* items) const { ::operator delete(items, kAlignment); }
  };

  std::unique_ptr<T, Free> items_;
  size_t capacity_ = 0;
};

}  // namespace haarrier
