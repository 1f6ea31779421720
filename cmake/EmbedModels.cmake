# Writes OUTPUT, a source file that holds the MODELS. Run with `cmake -P`.
set(entries "")
foreach(model IN LISTS MODELS)
  get_filename_component(name ${model} NAME_WE)
  file(SIZE ${model} size)
  file(READ ${model} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"io/cascade/built_in.h\"

std::span<const haarrier::BuiltInModel> haarrier::built_in_models() {
  static constexpr BuiltInModel kModels[] = {
${entries}  };
  return kModels;
}
")
