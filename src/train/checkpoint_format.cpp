#include "train/checkpoint_format.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "haarrier/error.h"
#include "io/checksum.h"
#include "model/feature_pool.h"
#include "samples/view.h"

namespace haarrier {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "haarrier checkpoint\n";
// Raise it also when training would go on differently from the same state.
constexpr uint32_t kVersion = 1;
constexpr int kFarthest = 1 << 28;  // In pixels; the sum of a few such still fits an int.

void require(bool holds, std::string_view fault) {
  if (!holds) throw Error("", fmt::format("is damaged: {}", fault), "delete it");
}

// The fields of each part, in the order stored. They serve both reading and writing, so `self` may be const.
template <typename Self, typename Type>
concept Is = std::same_as<std::remove_const_t<Self>, Type>;

template <typename Self>
requires Is<Self, Rect> || Is<Self, Box>
void fields(auto& visit, Self& self) { visit(self.x, self.y, self.width, self.height); }
void fields(auto& visit, Is<Size> auto& self) { visit(self.width, self.height); }
void fields(auto& visit, Is<WeightedRect> auto& self) { visit(self.rect, self.weight); }
void fields(auto& visit, Is<Feature> auto& self) { visit(self.parts, self.tilted); }
void fields(auto& visit, Is<Node> auto& self) {
  visit(self.feature, self.left, self.right, self.threshold, self.left_codes);
}
void fields(auto& visit, Is<Tree> auto& self) { visit(self.nodes, self.leaves); }
void fields(auto& visit, Is<Stage> auto& self) {
  visit(self.trees, self.threshold, self.parent, self.chained);
}
void fields(auto& visit, Is<Cascade> auto& self) {
  visit(self.kind, self.window, self.features, self.stages);
}
void fields(auto& visit, Is<StageSummary> auto& self) {
  visit(self.trees, self.hit_rate, self.false_alarm_rate, self.reached_by, self.negatives_mined,
        self.seconds);
}
void fields(auto& visit, Is<Origin> auto& self) {
  visit(self.scene_index, self.view, self.box, self.is_mirrored_object);
}
void fields(auto& visit, Is<ChainState> auto& self) {
  visit(self.cascade, self.summaries, self.random, self.depth, self.negatives, self.live_negatives,
        self.false_alarms, self.pass_rate, self.nodes_per_window, self.other_work, self.booster_work,
        self.shortlist, self.miner.glances, self.miner.full_scans);
}
void fields(auto& visit, Is<Fingerprint> auto& self) { visit(self.data, self.options); }

template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, Random>;

class Writer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  uint32_t checksum() const { return checksum_of(bytes.data(), bytes.size()); }

  std::string bytes;

 private:
  void put(const Plain auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  template <typename T, size_t Count>
  void put(const std::array<T, Count>& items) {
    for (const T& item : items) put(item);
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(uint64_t{items.size()});
    for (const T& item : items) put(item);
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    (*this)(value.has_value(), value.value_or(T()));
  }
  void put(const Patches& patches) {
    const size_t area = static_cast<size_t>(patches.window().width) * patches.window().height;
    (*this)(patches.window(), uint64_t{patches.size()});
    for (size_t i = 0; i < patches.size(); ++i) {
      put(patches.sums()[i]);
      bytes.append(reinterpret_cast<const char*>(patches[i].pixels), area);
    }
  }
  void put(const auto& parts) { fields(*this, parts); }
};

// Lists grow only as their items are read, so a false length cannot claim memory.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  bool is_done() const { return bytes_.empty(); }

 private:
  const char* take(size_t size) {
    require(size <= bytes_.size(), "it ends too soon");
    return std::exchange(bytes_, bytes_.substr(size)).data();
  }
  uint64_t length() {
    uint64_t count = 0;
    get(count);
    return count;
  }

  template <Plain T>
  void get(T& value) {
    std::memcpy(&value, take(sizeof value), sizeof value);
    if constexpr (std::is_floating_point_v<T>) require(std::isfinite(value), "a number is not finite");
  }
  void get(bool& value) {
    const char byte = *take(1);
    require(byte == 0 || byte == 1, "a flag is neither 0 nor 1");
    value = byte == 1;
  }
  template <typename T, size_t Count>
  void get(std::array<T, Count>& items) {
    for (T& item : items) get(item);
  }
  template <typename T>
  void get(std::vector<T>& items) {
    for (uint64_t left = length(); left > 0; --left) get(items.emplace_back());
  }
  void get(Patches& patches) {
    Size window;
    get(window);
    require(std::min(window.width, window.height) > 0 &&
                std::max(window.width, window.height) <= FeaturePool::kLongestSide,
            "its window is out of range");
    patches = Patches(window);
    const size_t stride = window.width;
    for (uint64_t left = length(); left > 0; --left) {
      double sum = 0;
      get(sum);
      const auto* pixels = reinterpret_cast<const uint8_t*>(take(stride * window.height));
      patches.add({pixels, window.width, window.height, stride}, sum);
    }
  }
  void get(auto& parts) { fields(*this, parts); }

  std::string_view bytes_;
};

bool is_sound(const Rect& rect) {
  return std::min({rect.x, rect.y}) > -kFarthest && std::min(rect.width, rect.height) >= 0 &&
         std::max({rect.x, rect.y, rect.width, rect.height}) < kFarthest;
}

void check_stages(const ChainState& state) {
  const Cascade& cascade = state.cascade;
  require(cascade.kind == FeatureKind::haar || cascade.kind == FeatureKind::lbp, "its features are unknown");
  try {
    cascade.validate();
  } catch (const Error& error) {
    require(false, error.problems().front().cause);
  }
  require(!cascade.stages.empty() && !cascade.branches() && cascade.stages.size() == state.summaries.size(),
          "its stages do not form a chain");
  for (size_t i = 0; i < cascade.stages.size(); ++i) {
    const StageSummary& summary = state.summaries[i];
    require(std::cmp_equal(summary.trees, cascade.stages[i].trees.size()) && summary.negatives_mined >= 0 &&
                cascade.stages[i].chained == (i > 0),
            "a stage differs from its summary");
  }
}

void check_state(const ChainState& state) {
  check_stages(state);
  require(state.negatives.window() == state.cascade.window && state.live_negatives <= state.negatives.size(),
          "its negatives do not fit its stages");
  require(state.depth >= 1 && state.depth <= TrainOptions::kDeepestTree && state.pass_rate > 0 &&
              std::min({state.nodes_per_window, state.other_work, state.booster_work}) >= 0,
          "a count is out of range");
  for (const Origin& origin : state.false_alarms) {
    require(origin.view >= 0 && origin.view < kViews && is_sound(origin.box) && !origin.box.empty(),
            "a false alarm has no place");
  }
  for (const Feature& feature : state.shortlist) {
    for (const WeightedRect& part : feature.parts) require(is_sound(part.rect), "a feature has no place");
  }
}

}  // namespace

Fingerprint fingerprint_of(std::span<const LazyScene* const> scenes, const TrainOptions& options) {
  Writer data;
  for (const LazyScene* scene : scenes)
    data(scene->size, scene->boxes, scene->is_background, scene->ignored, scene->checksum);
  Writer choices;
  choices(options.window, options.features, options.effort, options.mirror, options.depth,
          options.augmentation, options.most_stages, options.refiner, options.min_score, options.seed);
  return {data.checksum(), choices.checksum()};
}

std::string encode_checkpoint(const Fingerprint& fingerprint, const ChainState& state) {
  Writer writer;
  writer.bytes = kMagic;
  writer(kVersion, fingerprint, state);
  writer(writer.checksum());
  return std::move(writer.bytes);
}

bool looks_like_checkpoint(std::string_view bytes) {
  return bytes.starts_with(kMagic) || kMagic.starts_with(bytes);
}

Checkpoint parse_checkpoint(std::string_view bytes) {
  uint32_t version = 0;
  uint32_t checksum = 0;
  constexpr size_t kHeadSize = kMagic.size() + sizeof version;
  require(looks_like_checkpoint(bytes), "it does not start as a checkpoint does");
  require(bytes.size() >= kHeadSize + sizeof checksum, "it ends too soon");
  Reader(bytes.substr(kMagic.size()))(version);
  if (version != kVersion) throw Error("", "is from another version of haarrier", "delete it");
  const std::string_view summed = bytes.substr(0, bytes.size() - sizeof checksum);
  Reader(bytes.substr(summed.size()))(checksum);
  require(checksum == checksum_of(summed.data(), summed.size()), "its checksum is wrong");
  return parse_checkpoint_body(summed.substr(kHeadSize));
}

Checkpoint parse_checkpoint_body(std::string_view body) {
  Checkpoint checkpoint;
  Reader reader(body);
  reader(checkpoint.fingerprint, checkpoint.state);
  require(reader.is_done(), "it goes on after its end");
  check_state(checkpoint.state);
  return checkpoint;
}

}  // namespace haarrier
