#pragma once
#include "haarrier/report.h"
#include "report/html.h"

// The parts of the reports that more than one page shows.
namespace haarrier {

/// Precision against recall, and recall against false alarms.
Html curves(std::span<const NamedEvaluation> models);

Html evaluation_sections(std::span<const NamedEvaluation> models, const Dataset& data, int threads);
/// Those on the data and the stages, without the held-out figures and the advice.
Html training_sections(const Trained& trained, const Dataset& data, int threads);

}  // namespace haarrier
