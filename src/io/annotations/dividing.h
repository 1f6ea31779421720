#pragma once
#include <string>
#include <vector>

#include "io/annotations/survey.h"

// Files beside the annotations that say which of them are for training and which for testing.
namespace haarrier {

/// The stems of the images that a list names, by path or as VOC's "2008_000008 -1".
std::vector<std::string> listed_stems(const std::string& list);
SetPart part_of_list(std::string_view path);

/// Divides folders of annotations as train.txt, val.txt and test.txt say, and returns those files.
std::vector<std::string> divide_by_lists(Survey& survey);

/// If there is such a data.yaml, and it names folders of the survey: keeps those, as the parts that it says.
void divide_by_yaml(Survey& survey, const std::string& yaml);

}  // namespace haarrier
