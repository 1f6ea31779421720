#include "bindings.h"
#include "haarrier/image_file.h"
#include "haarrier/report.h"
#include "io/image/alpha.h"
#include "io/image/folder.h"

namespace haarrier::python {

ColorView view_of(const Pixels& pixels) {
  const size_t channels = pixels.ndim() == 3 ? pixels.shape(2) : pixels.ndim() == 2 ? 1 : 0;
  if (channels != 1 && channels != 3 && channels != 4) throw nb::type_error("this array is no image");
  if (std::max(pixels.shape(0), pixels.shape(1)) > INT32_MAX)
    throw nb::value_error("this image is too large");
  return {pixels.data(),
          static_cast<int>(pixels.shape(1)),
          static_cast<int>(pixels.shape(0)),
          pixels.stride(0),
          ChannelOrder::bgr,
          pixels.stride(1),
          channels == 1 ? 0 : pixels.stride(2)};
}

GrayView gray_view_of(const Pixels& pixels, GrayImage& copy) {
  const ColorView view = view_of(pixels);
  if (view.channel_stride == 0 && view.pixel_stride == 1 && view.stride >= view.width)
    return {view.pixels, view.width, view.height, static_cast<size_t>(view.stride)};
  return copy = copy_as_gray(view);
}

nb::object to_array(GrayImage image) {
  return to_array(std::move(image.pixels), {size_t(image.height), size_t(image.width)});
}

nb::object to_bgr_array(RgbImage image) {
  without_gil([&] {
    for (size_t i = 0; i < image.pixels.size(); i += 3) std::swap(image.pixels[i], image.pixels[i + 2]);
  });
  return to_array(std::move(image.pixels), {size_t(image.height), size_t(image.width), 3});
}

void bind_images(nb::module_& module) {
  module.def("read_gray",
             [](const fs::path& path) { return to_array(without_gil([&] { return read_gray(path); })); });
  module.def("read_bgr",
             [](const fs::path& path) { return to_bgr_array(without_gil([&] { return read_rgb(path); })); });
  module.def("read_gray_and_alpha", [](const fs::path& path) {
    GrayAndAlpha picture = without_gil([&] { return read_gray_and_alpha(path); });
    return nb::make_tuple(to_array(std::move(picture.gray)),
                          picture.alpha ? to_array(std::move(*picture.alpha)) : nb::none());
  });
  module.def("read_image_size", read_image_size, ReleasesGil());
  module.def(
      "write_image",
      [](const fs::path& path, const Pixels& pixels) {
        const ColorView view = view_of(pixels);
        if (view.channel_stride == 0) return write_image(path, copy_as_gray(view));
        write_image(path, copy_as_rgb(view));
      },
      ReleasesGil());
  module.def("to_png", [](const Pixels& pixels) {
    return to_bytes(without_gil([&] { return to_png(copy_as_rgb(view_of(pixels))); }));
  });
  module.def("has_image_extension", [](const fs::path& path) { return has_image_extension(path.native()); });
  module.def("list_images", [](const fs::path& folder) {
    nb::list names;
    for (const fs::path& path : without_gil([&] { return list_images(folder); }))
      names.append(to_text(path.native()));
    return names;
  });
}

}  // namespace haarrier::python
