#include "bindings.h"
#include "haarrier/cascade_file.h"
#include "haarrier/report.h"
#include "io/cascade/formats.h"
#include "io/cascade/stock.h"
#include "io/file.h"
#include "io/storage/gzip.h"
#include "model/rewrite.h"

namespace haarrier::python {
namespace {

// A cascade file, so that pickles last as long as files do.
std::string file_bytes(const Cascade& cascade) {
  Cascade plain = unfold_chains(cascade);
  return gzip(plain.branches() ? write_old_format(plain, Syntax::xml)
                               : write_current_format(std::move(plain), Syntax::xml));
}

bool is_old_format(const fs::path& path) {
  const Document document(read_file(path), path.native());
  const Value root = document.first_entry();
  return root["size"] && !root["features"];
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::enum_<CascadeFormat>(module, "CascadeFormat")
      .value("automatic", CascadeFormat::automatic)
      .value("current", CascadeFormat::current)
      .value("old", CascadeFormat::old)
      .value("stages", CascadeFormat::stages)
      .value("checkpoint", CascadeFormat::checkpoint);

  nb::class_<Detector>(module, "Detector")
      .def_prop_ro("window", [](const Detector& self) { return self.cascade().window; })
      .def_prop_ro("kind", [](const Detector& self) { return static_cast<int>(self.cascade().kind); })
      .def_prop_ro("stages", [](const Detector& self) { return self.cascade().stages.size(); })
      .def_prop_ro("min_score",
                   [](const Detector& self) {
                     const std::optional<Extras>& extras = self.cascade().extras;
                     return extras ? std::optional(extras->scoring.min_score) : std::nullopt;
                   })
      .def("picture", [](const Detector& self) { return to_array(model_picture(self.cascade())); })
      .def("equals",
           [](const Detector& self, const Detector& other) { return self.cascade() == other.cascade(); })
      .def("to_bytes",
           [](const Detector& self) {
             return to_bytes(without_gil([&] { return file_bytes(self.cascade()); }));
           })
      .def(
          "save",
          [](const Detector& self, const fs::path& path, CascadeFormat format) {
            save_cascade(self.cascade(), path, format);
          },
          ReleasesGil());

  module.def(
      "load",
      [](const fs::path& path, std::optional<Size> window) {
        return naming_file(path.native(), [&] { return Detector(load_cascade(path, window)); });
      },
      nb::arg(), nb::arg().none(), ReleasesGil());
  module.def("parse", [](const nb::bytes& bytes) {
    const std::string_view text(bytes.c_str(), bytes.size());
    return without_gil([&] { return Detector(parse_cascade(text)); });
  });
  module.def("is_old_format", is_old_format, ReleasesGil());
  module.def("stock_folders", stock_folders);
  module.def("find_stock_cascade", [](const fs::path& name, const std::vector<fs::path>& folders) {
    return could_be_stock_name(name) ? find_stock_cascade(name, folders) : std::nullopt;
  });
}

}  // namespace haarrier::python
