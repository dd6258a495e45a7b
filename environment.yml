# What building and testing need, from conda-forge. docs/installing.md has the commands.
name: gst-montecarlo
channels: [conda-forge, nodefaults]
dependencies:
  - conda-gcc-specs
  - gcc >=16
  - gxx
  - meson
  - ninja
  - pkg-config
  - cairo
  - expat
  - fonts-conda-forge
  - gobject-introspection
  - gstreamer >=1.28
  - gst-plugins-base
  - gst-plugins-good
  - hdf5 >=2
  - jansson
  - liblapacke
  - nauty
  - openblas
  - xxhash
  - zlib
  - h5netcdf
  - h5py
  - pygobject
  - scipy
  - xarray
