#pragma once
#include <span>
#include <string>
#include <string_view>

#include "haarrier/error.h"
#include "haarrier/train.h"

namespace haarrier::cli {

/// Results, to standard output. Throws Error if they cannot be written.
void print_result(std::string_view text);
/// Progress and other messages, to standard error.
void print_message(std::string_view text);
void print_note(const std::string& note);
void print_notes(std::span<const std::string> notes);
void print_error(const std::exception& error);

/// An image's error, with the list's line that named the image, if one did.
Error with_origin(const Error& error, const std::string& origin);

/// Runs a training while showing progress: one redrawn line on a terminal, and otherwise a line now and then.
Trained with_progress(TrainOptions options, const std::function<Trained(const TrainOptions&)>& run);

}  // namespace haarrier::cli
