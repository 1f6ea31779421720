#include <unistd.h>

#include "base/parallel.h"
#include "bindings.h"
#include "haarrier/simd.h"

namespace haarrier::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object exception = to_exception(error);
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
  }
}

}  // namespace

void GilRelease::take_back() noexcept {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Python is exiting, and ends a daemon thread by unwinding it, which would abort the process from here.
    for (;;) pause();
  }
}

void Interruptible::check_signals() {
  if (std::this_thread::get_id() != thread_ || since_check_.seconds() < 0.1) return;
  since_check_ = {};
  with_gil([] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
}

nb::object to_exception(const Error& error) {
  nb::list problems;
  for (const Problem& problem : error.problems())
    problems.append(nb::make_tuple(to_text(problem.where), to_text(problem.cause), to_text(problem.fix)));
  return nb::module_::import_("haarrier._errors").attr("Error")(to_text(error.what()), problems);
}

nb::str to_text(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeFSDefaultAndSize(text.data(), static_cast<Py_ssize_t>(text.size()));
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::list to_texts(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_text(text));
  return list;
}

}  // namespace haarrier::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace haarrier;
  using namespace haarrier::python;
  // Daemon threads and notebooks hold objects to the very end.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  module.attr("version") = HAARRIER_VERSION;
  module.def("simd", [] { return to_text(simd_name(active_simd())); });
  module.def("thread_count", thread_count);
  bind_images(module);
  bind_models(module);
  bind_detection(module);
  bind_opencv(module);
  bind_video(module);
  bind_data(module);
  bind_summaries(module);
  bind_training(module);
}
