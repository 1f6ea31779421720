#include "detect/descriptor.h"

#include <cmath>

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/descriptor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These loops are left to the compiler to vectorise for each instruction set. Their sums are of whole
// numbers or have a fixed order, so the result is the same on all.
HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
namespace {

constexpr int kDirections = 16;
constexpr int kOrientations = kDirections / 2;
constexpr float kClip = 0.25F;

struct alignas(64) Histogram {
  int32_t bins[kDirections];
};

class Describer {
 public:
  void describe(const Refiner& refiner, const uint8_t* patch, uint8_t* out) {
    cells_ = refiner.cells;
    half_ = refiner.cell_pixels / 2;
    vote(patch, patch_size(refiner).width);
    pool();
    normalise(out);
    add_brightness(out);
  }

 private:
  // Into the quarters of cells, with an empty ring around them.
  void vote(const uint8_t* patch, int stride) {
    const int width = stride - 2;
    const int columns = 2 * cells_.width + 2;
    const int count = columns * (2 * cells_.height + 2);
    std::fill_n(quarters_.reserve(count), count, Histogram{});
    std::fill_n(brightness_.reserve(4 * cells_.width * cells_.height), 4 * cells_.width * cells_.height, 0);
    int32_t* HWY_RESTRICT directions = directions_.reserve(width);
    int32_t* HWY_RESTRICT magnitudes = magnitudes_.reserve(width);
    int32_t* HWY_RESTRICT shares = shares_.reserve(width);
    for (int y = 0; y < 2 * half_ * cells_.height; ++y) {
      const uint8_t* HWY_RESTRICT row = patch + (y + 1) * stride + 1;
      for (int x = 0; x < width; ++x) {
        const int gx = row[x + 1] - row[x - 1];
        const int gy = row[x + stride] - row[x - stride];
        // The way round a diamond stands in for the angle. A direction is 256 steps wide.
        const auto turn = static_cast<int>(1024.0F * static_cast<float>(gx) / (static_cast<float>(std::abs(gx) + std::abs(gy)) + 1e-3F));
        const int angle = gy >= 0 ? 1024 - turn : 3072 + turn;
        const auto magnitude = static_cast<int>(16 * std::sqrt(static_cast<float>(gx * gx + gy * gy)));
        directions[x] = angle >> 8;
        shares[x] = magnitude * (angle & 255) >> 8;
        magnitudes[x] = magnitude - shares[x];
      }
      Histogram* quarter = &quarters_[(y / half_ + 1) * columns + 1];
      int32_t* brightness = &brightness_[y / half_ * 2 * cells_.width];
      // Neighbouring pixels often share a bin, so they are taken far apart in time.
      for (int offset = 0; offset < half_; ++offset) {
        for (int i = 0, x = offset; x < width; ++i, x += half_) {
          quarter[i].bins[directions[x] & 15] += magnitudes[x];
          quarter[i].bins[(directions[x] + 1) & 15] += shares[x];
          brightness[i] += row[x];
        }
      }
    }
  }

  // Each cell takes its own quarters and, less, those around it.
  void pool() {
    constexpr int kTent[4] = {1, 3, 3, 1};
    const int columns = 2 * cells_.width + 2;
    pooled_.reserve(cells_.width * cells_.height);
    energies_.reserve(cells_.width * cells_.height);
    for (int y = 0, cell = 0; y < cells_.height; ++y) {
      for (int x = 0; x < cells_.width; ++x, ++cell) {
        Histogram sum{};
        for (int down = 0; down < 4; ++down) {
          const Histogram* row = &quarters_[(2 * y + down) * columns + 2 * x];
          for (int bin = 0; bin < kDirections; ++bin) {
            sum.bins[bin] += kTent[down] * (row[0].bins[bin] + row[3].bins[bin] + 3 * (row[1].bins[bin] + row[2].bins[bin]));
          }
        }
        pooled_[cell] = sum;
        int64_t energy = 0;
        for (int bin = 0; bin < kOrientations; ++bin) {
          const int64_t both = sum.bins[bin] + sum.bins[bin + kOrientations];
          energy += both * both;
        }
        energies_[cell] = static_cast<float>(energy);
      }
    }
  }

  void normalise(uint8_t* HWY_RESTRICT out) {
    // Keeps the noise of flat areas from being blown up: the energy of a gradient of one grey level.
    const auto noise = static_cast<float>(16 * 64 * half_ * half_);
    const auto energy_at = [&](int x, int y) {
      return energies_[std::clamp(y, 0, cells_.height - 1) * cells_.width + std::clamp(x, 0, cells_.width - 1)];
    };
    const int columns = cells_.width + 1;
    float* gains = gains_.reserve(columns * (cells_.height + 1));
    for (int y = 0; y <= cells_.height; ++y) {
      for (int x = 0; x < columns; ++x) {
        const float block = energy_at(x - 1, y - 1) + energy_at(x, y - 1) + energy_at(x - 1, y) + energy_at(x, y);
        gains[y * columns + x] = 1 / std::sqrt(block + 4 * noise * noise);
      }
    }
    for (int y = 0, cell = 0; y < cells_.height; ++y) {
      for (int x = 0; x < cells_.width; ++x, ++cell, out += Refiner::kInputsPerCell) {
        const float* corner = &gains[y * columns + x];
        const float around[4] = {corner[0], corner[1], corner[columns], corner[columns + 1]};
        const int32_t* bins = pooled_[cell].bins;
        float values[Refiner::kInputsPerCell] = {};
        for (int i = 0; i < kDirections; ++i) values[i] = static_cast<float>(bins[i]);
        for (int i = 0; i < kOrientations; ++i) values[kDirections + i] = values[i] + values[i + kOrientations];
        for (int i = 0; i < Refiner::kInputsPerCell; ++i) {
          float sum = 0;
          for (const float gain : around) sum += values[i] * gain < kClip ? values[i] * gain : kClip;
          out[i] = static_cast<uint8_t>(static_cast<int>(sum * (255 / (4 * kClip))));
        }
        const float contrast = 255 * std::sqrt(energies_[cell]);
        for (int i = 0; i < 4; ++i) out[kDirections + kOrientations + i] = static_cast<uint8_t>(contrast * around[i]);
      }
    }
  }

  // Against the mean and the spread of the whole patch.
  void add_brightness(uint8_t* out) {
    const int count = 4 * cells_.width * cells_.height;
    int64_t sum = 0;
    int64_t squares = 0;
    for (int i = 0; i < count; ++i) {
      sum += brightness_[i];
      squares += int64_t{brightness_[i]} * brightness_[i];
    }
    const double mean = static_cast<double>(sum) / count;
    const double gain = 40 / (std::sqrt(std::max(static_cast<double>(squares) / count - mean * mean, 0.0)) + 2 * half_ * half_);
    for (int y = 0; y < 2 * cells_.height; ++y) {
      for (int x = 0; x < 2 * cells_.width; ++x) {
        const int level = 128 + static_cast<int>(gain * (brightness_[y * 2 * cells_.width + x] - mean));
        out[(y / 2 * cells_.width + x / 2 + 1) * Refiner::kInputsPerCell - 4 + y % 2 * 2 + x % 2] = std::clamp(level, 0, 255);
      }
    }
  }

  Size cells_;
  int half_;
  Buffer<Histogram> quarters_;
  Buffer<Histogram> pooled_;
  Buffer<int32_t> brightness_;
  Buffer<int32_t> directions_;
  Buffer<int32_t> magnitudes_;
  Buffer<int32_t> shares_;
  Buffer<float> energies_;
  Buffer<float> gains_;
};

}  // namespace

void describe_patch(const Refiner& refiner, const uint8_t* patch, uint8_t* out) {
  thread_local Describer describer;
  describer.describe(refiner, patch, out);
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

Placement place_patch(const Refiner& refiner, const Box& box) {
  const double grow = refiner.context;
  return place_over({box.x - box.width * grow / 2, box.y - box.height * grow / 2, box.width * (1 + grow), box.height * (1 + grow)},
                    {refiner.cells.width * refiner.cell_pixels, refiner.cells.height * refiner.cell_pixels});
}

void describe_patch(const Refiner& refiner, const uint8_t* patch, uint8_t* out) {
  HAARRIER_KERNEL(describe_patch)(refiner, patch, out);
}

}  // namespace haarrier
#endif
