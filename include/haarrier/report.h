#pragma once
#include <span>
#include <string>

#include "haarrier/evaluate.h"
#include "haarrier/inspect.h"
#include "haarrier/train.h"

// Views of a summary: text for a terminal, JSON for programs, and a page to look at. All are UTF-8, but text
// and pages repeat the bytes of a name that is not.
namespace haarrier {

struct NamedEvaluation {
  std::string name;  ///< The model's.
  Evaluation evaluation;
};

/// Whole lines of text.
std::string describe(const ModelSummary& model);
std::string describe(const DataSummary& data);
std::string describe(const Evaluation& evaluation);
/// A table of models that were evaluated on the same data.
std::string describe(std::span<const NamedEvaluation> models);
/// What was chosen, why training stopped, how good the model is and what to try next.
std::string describe(const Trained& trained);

/// One object on one line.
std::string to_json(const ModelSummary& model);
std::string to_json(const DataSummary& data);
std::string to_json(const Evaluation& evaluation);
std::string to_json(std::span<const NamedEvaluation> models);

struct ReportOptions {
  std::string title;  ///< The name of the model or the data, for the heading.
  int threads = 0;    ///< 0 uses every core. The page does not depend on it.
};

// Each of these is a whole HTML page with its pictures inside. It has no script and loads nothing, and its
// size does not grow with the data. An image that can no longer be read is left out.

/// A model's facts, what it looks for, and its first features.
std::string model_report(const Cascade& cascade, const ReportOptions& options = {});

/// A data set's facts and problems, a contact sheet, and its boxes' sizes and shapes. `summary` is what
/// `inspect` made of the same data.
std::string data_report(const Annotations& data, const DataSummary& summary,
                        const ReportOptions& options = {});
std::string data_report(const Dataset& data, const DataSummary& summary, const ReportOptions& options = {});

/// Curves, recall by size, the worst false alarms and the misses, of one model or several. Throws Error
/// unless each was evaluated on `data`.
std::string evaluation_report(std::span<const NamedEvaluation> models, const Dataset& data,
                              const ReportOptions& options = {});
std::string evaluation_report(std::span<const NamedEvaluation> models, std::span<const Scene> data,
                              const ReportOptions& options = {});

/// The stages, the mean object, the hardest negatives, the boxes that look mislabelled, and what to do next.
/// Runs the model over `data`, which it was trained on, or over a few seconds' worth if that is large. After
/// train_on_picture, give the backgrounds or nothing.
std::string training_report(const Trained& trained, const Dataset& data, const ReportOptions& options = {});
std::string training_report(const Trained& trained, std::span<const Scene> data,
                            const ReportOptions& options = {});

/// The window as the model would like to see it: light where its features ask for light, and dark where they
/// ask for dark. For HOG, light where they look. About 240 pixels on its longer side.
GrayImage model_picture(const Cascade& cascade);

/// The bytes of a PNG file. Throws Error if the image is empty.
std::string to_png(const RgbImage& image);
std::string to_png(GrayView image);

}  // namespace haarrier
