#pragma once
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <span>
#include <thread>

#include "base/stopwatch.h"
#include "haarrier/color.h"
#include "haarrier/error.h"
#include "haarrier/evaluate.h"
#include "haarrier/objects.h"

// The private module haarrier._native. It only carries values across; python/haarrier checks arguments and
// gives results their classes. _native.pyi lists what is here.
namespace haarrier::python {

namespace nb = nanobind;
namespace fs = std::filesystem;

void bind_images(nb::module_& module);
void bind_models(nb::module_& module);
void bind_detection(nb::module_& module);
void bind_opencv(nb::module_& module);
void bind_video(nb::module_& module);
void bind_data(nb::module_& module);
void bind_summaries(nb::module_& module);
void bind_training(nb::module_& module);

/// Lets other Python threads run while it lives.
class GilRelease {
 public:
  GilRelease() : state_(PyEval_SaveThread()) {}
  GilRelease(const GilRelease&) = delete;
  ~GilRelease() { take_back(); }

  /// Calls Python from the thread that made this.
  template <typename Work>
  auto with_gil(const Work& work) {
    take_back();
    const std::unique_ptr<GilRelease, void (*)(GilRelease*)> again(
        this, [](GilRelease* self) { self->state_ = PyEval_SaveThread(); });
    return work();
  }

 private:
  void take_back() noexcept;

  PyThreadState* state_;
};

/// A GilRelease for long work that Ctrl-C may end.
class Interruptible : public GilRelease {
 public:
  /// Throws what a signal's handler raises. Any thread may call it often: it acts on this object's thread
  /// only, and seldom takes the GIL.
  void check_signals();

 private:
  std::thread::id thread_ = std::this_thread::get_id();
  Stopwatch since_check_;
};

using ReleasesGil = nb::call_guard<GilRelease>;

template <typename Work>
auto without_gil(const Work& work) {
  const GilRelease released;
  return work();
}

/// Rows of grey, BGR or BGRA pixels, with any strides.
using Pixels = nb::ndarray<const uint8_t, nb::device::cpu>;

ColorView view_of(const Pixels& pixels);
/// Borrows the pixels if their layout allows, and otherwise fills `copy`.
GrayView gray_view_of(const Pixels& pixels, GrayImage& copy);

/// A NumPy array that owns `values`.
template <typename T>
nb::object to_array(std::vector<T> values, std::initializer_list<size_t> shape) {
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  static T nothing;
  return nb::ndarray<nb::numpy, T>(kept->empty() ? &nothing : kept->data(), shape, owner).cast();
}

nb::object to_array(GrayImage image);
nb::object to_bgr_array(RgbImage image);

/// An ObjectSearch that owns its mask.
struct Search : ObjectSearch {
  std::shared_ptr<const GrayImage> mask;
};

/// A list of (box, score, neighbors, angle, id or part's model, children).
nb::list to_rows(std::span<const DetectedObject> objects);

/// The fields of haarrier.Evaluation.
nb::dict to_fields(const Evaluation& evaluation);

/// The haarrier.Error that says the same.
nb::object to_exception(const Error& error);

/// Text that may hold file names, which need not be UTF-8.
nb::str to_text(std::string_view text);
nb::list to_texts(std::span<const std::string> texts);
inline nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

}  // namespace haarrier::python

namespace nanobind::detail {

/// Passes a struct of `Count` numbers as a tuple.
template <typename Struct, typename Number, size_t Count>
struct TupleCaster {
  using Numbers = std::array<Number, Count>;
  NB_TYPE_CASTER(Struct, const_name("tuple"))

  bool from_python(handle source, uint32_t flags, cleanup_list* cleanup) noexcept {
    make_caster<Numbers> numbers;
    if (!numbers.from_python(source, flags, cleanup)) return false;
    value = std::bit_cast<Struct>(numbers.value);
    return true;
  }

  static handle from_cpp(const Struct& source, rv_policy, cleanup_list*) noexcept {
    return std::apply([](auto... n) { return make_tuple(n...); }, std::bit_cast<Numbers>(source)).release();
  }
};

template <>
struct type_caster<haarrier::Size> : TupleCaster<haarrier::Size, int, 2> {};
template <typename T>
struct type_caster<haarrier::Rectangle<T>> : TupleCaster<haarrier::Rectangle<T>, T, 4> {};

}  // namespace nanobind::detail
