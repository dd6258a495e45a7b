hdf5 = dependency('hdf5', language: 'c', modules: ['hl'], version: '>= 1.10.7', include_type: 'system')

# One library for all plugins, so that they share their types and the lock around HDF5.
base_library = shared_library('gstmontecarlo',
  'base/bin.c',
  'base/bins.c',
  'base/column.c',
  'base/creator.c',
  'base/inbox.c',
  'base/info.c',
  'base/load.c',
  'base/memory.c',
  'base/reducer.c',
  'base/run.c',
  'base/schema.c',
  'base/settings.c',
  'base/stage.c',
  'base/table.c',
  'formats/h5array.c',
  'formats/h5reader.c',
  'formats/h5writer.c',
  'formats/hdf5.c',
  'formats/matrixfile.c',
  'formats/npy.c',
  'formats/spool.c',
  'formats/textwriter.c',
  dependencies: [kernels, gstreamer, hdf5], version: meson.project_version(), install: true)
base = declare_dependency(link_with: base_library, dependencies: [kernels, gstreamer])

families = {
  'boson': files(
    'boson/bmctebin.c',
    'boson/bmctefused.c',
    'boson/bmcteweight.c',
    'boson/gather.c',
    'boson/modesampler.c',
    'boson/photons.c',
    'boson/program.c',
    'boson/ryser.c',
    'boson/sampling.c',
    'boson/unitarysrc.c',
  ),
  'results': files(
    'results/h5sink.c',
    'results/histlayout.c',
    'results/histreduce.c',
    'results/histsink.c',
    'results/histwriter.c',
    'results/output.c',
    'results/sink.c',
  ),
}
