#include "cli/annotate/proposer.h"

#include <fmt/format.h>

#include <random>

#include "base/parallel.h"
#include "haarrier/image_file.h"

namespace haarrier::cli {
namespace {

namespace fs = std::filesystem;

struct Stopped : std::exception {
  const char* what() const noexcept override { return "Training was stopped."; }
};

Dataset examples_of(const Annotations& labelled, const std::string& label) {
  const auto has_label = [&](const LabelCount& count) { return count.label == label && count.boxes > 0; };
  if (std::ranges::none_of(count_labels(labelled), has_label))
    throw std::runtime_error(fmt::format("Draw a box around each {} in a few photos first.",
                                         label.empty() ? "object" : '"' + label + '"'));
  return choose_label(labelled, label);
}

std::string describe_training(const Dataset& examples, const TrainSummary& summary) {
  size_t boxes = 0;
  for (const AnnotatedImage& image : examples.images) boxes += image.boxes.size();
  std::string text =
      fmt::format("Trained on {} {} in {:.1f} s.", boxes, boxes == 1 ? "box" : "boxes", summary.seconds);
  if (summary.validation) {
    text += fmt::format(
        " On held-out photos it finds {:.0f}% of the objects, and {:.0f}% of its boxes are right.",
        100 * summary.validation->kept.recall, 100 * summary.validation->kept.precision);
  }
  return text;
}

}  // namespace

Proposer::~Proposer() {
  stop();
  if (worker_.joinable()) worker_.join();
}

void Proposer::use(Detector detector, const std::string& name, Photos remaining) {
  adopt(std::move(detector), "", fmt::format("The proposals come from {}.", name));
  start(Work::proposing, [this, remaining = std::move(remaining)] { search(remaining); });
}

void Proposer::train(Annotations labelled, std::string label, Photos remaining) {
  start(Work::training,
        [this, labelled = std::move(labelled), label = std::move(label), remaining = std::move(remaining)] {
          learn(labelled, label);
          search(remaining);
        });
}

void Proposer::start(Work work, std::function<void()> job) {
  const std::lock_guard one_at_a_time(starting_);
  stop();
  if (worker_.joinable()) worker_.join();
  stops_ = false;
  const std::lock_guard lock(mutex_);
  status_.work = work;
  status_.done = 0;
  status_.failed = false;
  if (work == Work::training) status_.message = "Reading the photos";
  worker_ = std::thread([this, job = std::move(job)] {
    std::optional<std::string> fault;
    try {
      job();
    } catch (const std::exception& error) {
      fault = error.what();
    }
    const std::lock_guard at_the_end(mutex_);
    status_.work = Work::idle;
    status_.failed = fault && !stops_;
    if (fault) status_.message = *fault;
  });
}

void Proposer::learn(const Annotations& labelled, const std::string& label) {
  const Dataset examples = examples_of(labelled, label);
  TrainOptions options = options_;
  options.on_progress = [this](const TrainProgress& progress) {
    if (stops_) throw Stopped();
    const std::lock_guard lock(mutex_);
    status_.done = progress.done;
    status_.message = fmt::format("Training: {}", progress.activity);
  };
  const Trained trained = haarrier::train(examples, options);
  adopt(Detector(trained.cascade), label, describe_training(examples, trained.summary));
}

void Proposer::adopt(Detector detector, const std::string& label, const std::string& message) {
  // At random, as a tab may outlive the server and must still tell a new model from its last.
  std::random_device source;
  const int number = std::uniform_int_distribution(1)(source);
  const std::lock_guard lock(mutex_);
  detector_ = std::move(detector);
  found_.clear();
  tallies_.clear();
  status_ = {.model = number, .work = Work::proposing, .label = label, .message = message};
}

void Proposer::search(const Photos& photos) {
  // One core is left to the browser.
  parallel_for(photos.size(), std::max(thread_count(options_.threads) - 1, 1), [&](size_t i) {
    try {
      if (!stops_) find(photos[i], /*threads=*/1);
    } catch (const Error&) {
      // The page says what is wrong with a photo when it is opened.
    }
    const std::lock_guard lock(mutex_);
    status_.done += 1.0 / photos.size();
  });
}

std::vector<Detection> Proposer::proposals(const fs::path& photo) { return find(photo, options_.threads); }

std::vector<Detection> Proposer::find(const fs::path& photo, int threads) {
  std::unique_lock lock(mutex_);
  if (!detector_) return {};
  if (const auto known = found_.find(photo); known != found_.end()) return known->second;
  const Detector detector = *detector_;
  const int model = status_.model;
  lock.unlock();
  std::vector<Detection> found = detector.detect(read_gray(photo, GrayDecoding::fast), {.threads = threads});
  lock.lock();
  if (model == status_.model && found_.emplace(photo, found).second)
    tallies_.push_back({photo, found.size()});
  return found;
}

Proposer::News Proposer::news(int model, size_t searched) {
  const std::lock_guard lock(mutex_);
  const size_t known = model == status_.model ? std::min(searched, tallies_.size()) : 0;
  return {status_, {tallies_.begin() + known, tallies_.end()}, tallies_.size()};
}

}  // namespace haarrier::cli
