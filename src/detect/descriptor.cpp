#include "detect/descriptor.h"

#include <cmath>
#include <memory>

#include "base/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/descriptor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd-inl.h"

// Sums are of whole numbers or have a fixed order, so the result is the same on every instruction set.
HWY_BEFORE_NAMESPACE();
namespace haarrier::HWY_NAMESPACE {
namespace {

constexpr int kDirections = 16;
constexpr int kOrientations = kDirections / 2;
constexpr float kClip = 0.25F;

struct alignas(64) Histogram {
  int32_t bins[kDirections];
};

// Each pixel's direction, the magnitude that goes to it, and the share that goes to the next direction.
void measure_gradients(const uint8_t* row, int stride, int width, int32_t* directions, int32_t* magnitudes,
                       int32_t* shares) {
  const hn::ScalableTag<int32_t> d;
  const hn::RebindToFloat<decltype(d)> reals;
  for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
    const auto at = [&](int offset) HWY_ATTR {
      return hn::PromoteTo(d, hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), row + x + offset));
    };
    const auto down = hn::Sub(at(stride), at(-stride));
    const auto gx = hn::ConvertTo(reals, hn::Sub(at(1), at(-1)));
    const auto gy = hn::ConvertTo(reals, down);
    // The way round a diamond stands in for the angle. A direction is 256 steps wide.
    const auto distance = hn::Add(hn::Add(hn::Abs(gx), hn::Abs(gy)), hn::Set(reals, 1e-3F));
    const auto turn = hn::ConvertTo(d, hn::Div(hn::Mul(hn::Set(reals, 1024), gx), distance));
    const auto angle = hn::IfThenElse(hn::Lt(down, hn::Zero(d)), hn::Add(hn::Set(d, 3072), turn),
                                      hn::Sub(hn::Set(d, 1024), turn));
    const auto magnitude =
        hn::ConvertTo(d, hn::Mul(hn::Set(reals, 16), hn::Sqrt(hn::Add(hn::Mul(gx, gx), hn::Mul(gy, gy)))));
    const auto share = hn::ShiftRight<8>(hn::Mul(magnitude, hn::And(angle, hn::Set(d, 255))));
    hn::Store(hn::ShiftRight<8>(angle), d, directions + x);
    hn::Store(hn::Sub(magnitude, share), d, magnitudes + x);
    hn::Store(share, d, shares + x);
  }
}

// The 4 x 4 quarters from `corner` on, the outer ones weighing less.
Histogram pool_quarters(const Histogram* corner, int columns) {
  const hn::CappedTag<int32_t, kDirections> d;
  Histogram sum;
  for (size_t bin = 0; bin < kDirections; bin += hn::Lanes(d)) {
    const auto tent = [&](const auto& at) HWY_ATTR {
      return hn::Add(hn::Add(at(0), at(3)), hn::Mul(hn::Set(d, 3), hn::Add(at(1), at(2))));
    };
    const auto row = [&](int y) HWY_ATTR {
      return tent([&](int x) HWY_ATTR { return hn::Load(d, corner[y * columns + x].bins + bin); });
    };
    hn::Store(tent(row), d, sum.bins + bin);
  }
  return sum;
}

// The mean of a cell's values under four gains, each clipped.
void write_normalised(const float* values, const float* gains, uint8_t* out) {
  const hn::ScalableTag<float> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  for (size_t i = 0; i < Refiner::kInputsPerCell; i += hn::Lanes(d)) {
    auto sum = hn::Zero(d);
    HAARRIER_EACH(k, 4)
    sum = hn::Add(sum, hn::Min(hn::Mul(hn::LoadU(d, values + i), hn::Set(d, gains[k])), hn::Set(d, kClip)));
    const auto level =
        hn::ConvertTo(hn::RebindToSigned<decltype(d)>(), hn::Mul(sum, hn::Set(d, 255 / (4 * kClip))));
    hn::StoreU(hn::DemoteTo(bytes, level), bytes, out + i);
  }
}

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
      measure_gradients(row, stride, width, directions, magnitudes, shares);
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

  void pool() {
    const int columns = 2 * cells_.width + 2;
    pooled_.reserve(cells_.width * cells_.height);
    energies_.reserve(cells_.width * cells_.height);
    for (int y = 0, cell = 0; y < cells_.height; ++y) {
      for (int x = 0; x < cells_.width; ++x, ++cell) {
        const Histogram& sum = pooled_[cell] = pool_quarters(&quarters_[2 * y * columns + 2 * x], columns);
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
      return energies_[std::clamp(y, 0, cells_.height - 1) * cells_.width +
                       std::clamp(x, 0, cells_.width - 1)];
    };
    const int columns = cells_.width + 1;
    float* gains = gains_.reserve(columns * (cells_.height + 1));
    for (int y = 0; y <= cells_.height; ++y) {
      for (int x = 0; x < columns; ++x) {
        const float block =
            energy_at(x - 1, y - 1) + energy_at(x, y - 1) + energy_at(x - 1, y) + energy_at(x, y);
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
        for (int i = 0; i < kOrientations; ++i)
          values[kDirections + i] = values[i] + values[i + kOrientations];
        write_normalised(values, around, out);
        const float contrast = 255 * std::sqrt(energies_[cell]);
        for (int i = 0; i < 4; ++i)
          out[kDirections + kOrientations + i] = static_cast<uint8_t>(contrast * around[i]);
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
    const double gain = 40 / (std::sqrt(std::max(static_cast<double>(squares) / count - mean * mean, 0.0)) +
                              2 * half_ * half_);
    for (int y = 0; y < 2 * cells_.height; ++y) {
      for (int x = 0; x < 2 * cells_.width; ++x) {
        const int level = 128 + static_cast<int>(gain * (brightness_[y * 2 * cells_.width + x] - mean));
        out[(y / 2 * cells_.width + x / 2 + 1) * Refiner::kInputsPerCell - 4 + y % 2 * 2 + x % 2] =
            std::clamp(level, 0, 255);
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
  // Behind a pointer, or in a shared library GCC looks up the thread's storage again for each member.
  thread_local const auto describer = std::make_unique<Describer>();
  describer->describe(refiner, patch, out);
}

}  // namespace haarrier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace haarrier {

Placement place_patch(const Refiner& refiner, const Box& box) {
  const double grow = refiner.context;
  return place_over({box.x - box.width * grow / 2, box.y - box.height * grow / 2, box.width * (1 + grow),
                     box.height * (1 + grow)},
                    {refiner.cells.width * refiner.cell_pixels, refiner.cells.height * refiner.cell_pixels});
}

void describe_patch(const Refiner& refiner, const uint8_t* patch, uint8_t* out) {
  HAARRIER_KERNEL(describe_patch)(refiner, patch, out);
}

}  // namespace haarrier
#endif
