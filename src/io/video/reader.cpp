#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/parallel.h"
#include "io/video/decoder.h"

namespace haarrier {

class VideoReader::State {
 public:
  State(const std::string& source, VideoOptions options)
      : info{without_secrets(source)},
        should_stop_(std::exchange(options.should_stop, nullptr)),
        decoder_(std::in_place, source, options),
        thread_([this] { decode(); }) {}
  State(const State&) = delete;
  ~State() { stop(); }

  void wait_for_start() {
    std::unique_lock lock(mutex_);
    if (!wait(lock, [&] { return opened_ || ended_; })) return;
    if (!opened_) std::rethrow_exception(failure_);
    info = *opened_;
  }

  bool read(Frame& frame) {
    std::unique_lock lock(mutex_);
    if (!wait(lock, [&] { return !waiting_.empty() || ended_; })) return false;
    if (waiting_.empty()) {
      if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
      return false;
    }
    spare_.push_back(std::exchange(frame, std::move(waiting_.front())));
    waiting_.pop_front();
    changed_.notify_all();
    return true;
  }

  bool ready() {
    const std::lock_guard lock(mutex_);
    return !waiting_.empty();
  }

  VideoInfo info;

 private:
  // False if the caller wants to stop.
  template <typename Condition>
  bool wait(std::unique_lock<std::mutex>& lock, const Condition& done) {
    while (!stopped_) {
      lock.unlock();
      if (should_stop_ && should_stop_()) stop();
      lock.lock();
      if (!stopped_ && changed_.wait_for(lock, std::chrono::milliseconds(50), done)) return true;
    }
    return false;
  }

  void stop() {
    if (const std::lock_guard lock(mutex_); !std::exchange(stopped_, true) && decoder_) decoder_->interrupt();
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
  }

  void decode() {
    std::exception_ptr failure;
    try {
      queue_frames(decoder_->open());
    } catch (...) {
      failure = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    decoder_.reset();
    failure_ = std::move(failure);  // The thread that catches it is then the one that frees it.
    ended_ = true;
    changed_.notify_all();
  }

  void queue_frames(const VideoInfo& opened) {
    constexpr double kMostPixels = 32e6;
    const auto room = static_cast<size_t>(std::clamp(
        kMostPixels / (1 + 1.0 * opened.size.width * opened.size.height), 2.0, 4.0 * thread_count(0)));
    std::unique_lock lock(mutex_);
    opened_ = opened;
    changed_.notify_all();
    while (!stopped_) {
      Frame frame;
      if (!spare_.empty()) {
        frame = std::move(spare_.back());
        spare_.pop_back();
      }
      lock.unlock();
      if (!decoder_->read(frame)) return;
      lock.lock();
      if (opened.live && !waiting_.empty()) {
        spare_.push_back(std::exchange(waiting_.front(), std::move(frame)));
      } else {
        waiting_.push_back(std::move(frame));
      }
      changed_.notify_all();
      changed_.wait(lock, [&] { return waiting_.size() < room || stopped_; });
    }
  }

  std::function<bool()> should_stop_;
  std::optional<Decoder> decoder_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<VideoInfo> opened_;
  std::deque<Frame> waiting_;
  std::vector<Frame> spare_;
  std::exception_ptr failure_;
  bool ended_ = false;
  bool stopped_ = false;
  std::thread thread_;
};

VideoReader::VideoReader(const std::string& source, VideoOptions options)
    : state_(std::make_unique<State>(source, std::move(options))) {
  state_->wait_for_start();
}

VideoReader::VideoReader(VideoReader&&) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&&) noexcept = default;
VideoReader::~VideoReader() = default;

const VideoInfo& VideoReader::info() const { return state_->info; }
bool VideoReader::read(Frame& frame) { return state_->read(frame); }
bool VideoReader::ready() const { return state_->ready(); }

}  // namespace haarrier
