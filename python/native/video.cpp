#include "bindings.h"
#include "haarrier/batch.h"
#include "io/input_guard.h"
#include "io/listed_image.h"
#include "report/marked_video.h"

namespace haarrier::python {
namespace {

// A video's search, and its marked copy or window if one is wanted.
class Video {
 public:
  Video(const Search& search, const fs::path& source, VideoOptions options,
        const std::optional<TrackOptions>& tracking, const std::optional<fs::path>& drawing, bool shows)
      : mask_(search.mask), returns_pixels_(options.color) {
    options.color |= drawing || shows;
    options.decoding = decoding_for(search.options);
    options.should_stop = [this] { return is_interrupted(); };
    interruptibly([&] {
      InputGuard inputs;
      inputs.add(source);
      if (drawing) inputs.check(*drawing);
      scan_.emplace(search, VideoReader(source, options), tracking);
      if (drawing || shows) marked_.emplace(info(), drawing.value_or(""), shows);
    });
  }

  const VideoInfo& info() const { return scan_->info(); }

  // The frame's number, time, rows and pixels; None at the end.
  nb::object next() {
    bool has_frame = false;
    interruptibly([&] {
      has_frame = is_open_ && scan_->next(result_);
      if (!has_frame || !marked_) return;
      picture_ = result_.frame.color;
      is_open_ = marked_->add(picture_, result_.frame.time, result_.objects);
    });
    if (!has_frame) return nb::none();
    Frame& frame = result_.frame;
    return nb::make_tuple(frame.number, frame.time, to_rows(result_.objects),
                          returns_pixels_ ? to_bgr_array(std::exchange(frame.color, {})) : nb::none());
  }

  // Ends the child processes now, whoever still holds this object.
  void close(bool keep_drawing) {
    std::optional<MarkedVideo> marked = std::exchange(marked_, {});
    scan_.reset();
    if (marked && keep_drawing) marked->finish();
  }

 private:
  template <typename Work>
  void interruptibly(const Work& work) {
    std::exception_ptr failure;
    {
      Interruptible released;
      released_ = &released;
      try {
        work();
      } catch (...) {
        failure = std::current_exception();
      }
    }
    if (interruption_) failure = std::exchange(interruption_, nullptr);
    if (failure) std::rethrow_exception(failure);
  }

  // Python sees signals between frames by itself. This is for long waits.
  bool is_interrupted() {
    try {
      if (!interruption_) released_->check_signals();
    } catch (const nb::python_error&) {
      interruption_ = std::current_exception();
    }
    return interruption_ != nullptr;
  }

  std::shared_ptr<const GrayImage> mask_;
  bool returns_pixels_;
  bool is_open_ = true;  // The window, if there is one.
  Interruptible* released_ = nullptr;
  std::exception_ptr interruption_;
  std::optional<VideoScan> scan_;
  std::optional<MarkedVideo> marked_;
  FrameResult result_;
  RgbImage picture_;
};

}  // namespace

void bind_video(nb::module_& module) {
  module.def(
      "is_video_source", [](const fs::path& source) { return is_video_source(source); }, ReleasesGil());
  module.def("show", [](const Pixels& pixels, const fs::path& title) {
    Interruptible released;
    show_picture(copy_as_rgb(view_of(pixels)), title, [&] { released.check_signals(); });
  });
  nb::class_<VideoOptions>(module, "VideoOptions")
      .def(nb::init<>())
      .def_rw("images", &VideoOptions::color)
      .def_rw("frame_size", &VideoOptions::frame_size)
      .def_rw("frame_rate", &VideoOptions::frame_rate)
      .def_rw("live", &VideoOptions::live)
      .def_rw("timeout", &VideoOptions::timeout);
  nb::class_<TrackOptions>(module, "TrackOptions")
      .def(nb::init<>())
      .def_rw("scan_interval", &TrackOptions::scan_interval)
      .def_rw("memory", &TrackOptions::memory)
      .def_rw("smooth", &TrackOptions::smooth);
  nb::class_<Video>(module, "Video")
      .def(nb::init<const Search&, const fs::path&, VideoOptions, const std::optional<TrackOptions>&,
                    const std::optional<fs::path>&, bool>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("info",
           [](const Video& self) {
             return nb::make_tuple(to_text(self.info().name), self.info().size, self.info().live);
           })
      .def("next", &Video::next)
      .def("close", &Video::close, ReleasesGil());
  nb::class_<Tracker>(module, "Tracker")
      .def(nb::init<const Search&, const TrackOptions&>(), nb::keep_alive<1, 2>())
      .def("update", [](Tracker& self, const Pixels& pixels, int skipped) {
        return to_rows(without_gil([&] {
          GrayImage copy;
          return self.update(gray_view_of(pixels, copy), skipped);
        }));
      });
}

}  // namespace haarrier::python
