#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "haarrier/cascade.h"
#include "io/storage/document.h"
#include "io/storage/emitter.h"

// Readers return a valid cascade with its chains folded. Writers need a valid one with its chains unfolded,
// and throw Error if their format cannot hold its meaning.
namespace haarrier {

Cascade read_current_format(Value root);
std::string write_current_format(Cascade cascade, Syntax syntax);

Cascade read_old_format(Value root);
std::string write_old_format(const Cascade& cascade, Syntax syntax);

bool is_stage_directory(const std::filesystem::path& folder);
Cascade read_stage_directory(const std::filesystem::path& folder, std::optional<Size> window);
void write_stage_directory(const Cascade& cascade, const std::filesystem::path& folder);

bool is_checkpoint(const std::filesystem::path& folder);
Cascade read_checkpoint(const std::filesystem::path& folder);
void write_checkpoint(const Cascade& cascade, const std::filesystem::path& folder);

}  // namespace haarrier
