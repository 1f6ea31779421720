# Everything that the build needs, for systems without Debian's packages or without root:
#   conda env create -f environment.yml && conda activate haarrier && pip install .
name: haarrier
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.10
  - pip
  - numpy
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - pkg-config
  - cli11
  - fmt
  - libdeflate
  - libevent
  - libexif
  - libhwy
  - libjpeg-turbo
  - libpng
  - libtiff>=4.5
  - libwebp-base
  - nlohmann_json
  - pugixml
  - zlib  # Only because libpng's CMake module looks for its headers.
  - ffmpeg  # Only for video, at run time.
