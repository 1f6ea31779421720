#include "report/marked_video.h"

#include <thread>

#include "haarrier/draw.h"

namespace haarrier {

bool MarkedVideo::add(RgbImage& picture, double time, std::span<const DetectedObject> objects) {
  draw_objects(picture, objects);
  if (!file_.empty()) {
    if (!writer_) writer_.emplace(file_, source_);
    writer_->write(picture, time);
  }
  if (!shows_) return true;
  if (!window_) window_.emplace(source_);
  if (source_.is_recording) keep_pace(time);
  return window_->show(picture);
}

void MarkedVideo::finish() {
  window_.reset();
  if (writer_) writer_->finish();
}

// A file plays at its own speed. After a delay it goes on from there, and does not rush to catch up.
void MarkedVideo::keep_pace(double time) {
  const double early = time - clock_.seconds() + delay_;
  if (early < 0) delay_ -= early;
  std::this_thread::sleep_for(std::chrono::duration<double>(std::min(early, 1.0)));
}

void show_picture(const RgbImage& picture, const std::string& title, const std::function<void()>& on_wait) {
  // ffplay notices that its window was closed only between frames.
  for (VideoWindow window({title, picture.size()}); window.show(picture);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (on_wait) on_wait();
  }
}

}  // namespace haarrier
