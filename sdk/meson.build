# What other people build against: headers and pkg-config files. tests/install checks that each header stands alone.

foreach family, names : {
  'anneal': ['backend', 'chimera', 'engine', 'model', 'schedule', 'solver', 'tempering'],
  'boson': ['bmcte', 'circuit', 'fock', 'postselect', 'probability', 'sampler', 'unitary'],
  'census': ['census'],
  'core': ['backend', 'device', 'error', 'lanes', 'parallel', 'type'],
  'histogram': ['binning', 'estimate', 'sums', 'tally'],
  'integral': ['backend', 'expression', 'integral', 'program', 'totals'],
  'permanent': ['permanent'],
  'random': ['alias', 'generator', 'philox', 'stream', 'uniformity'],
  'state': ['catalogue', 'gates', 'shots', 'state'],
}
  foreach name : names
    install_headers('../kernels' / family / name + '.h', install_dir: header_folder / 'kernels' / family)
  endforeach
endforeach
install_headers(kernel_config, install_dir: header_folder / 'kernels')

# Every header of the base classes is public but these.
private = ['job.h', 'slices.h']
sources = run_command('find', '../elements/base', '-type', 'f', '!', '-name', '*.h', '-printf', '%P\n', check: true)
install_subdir('../elements/base', install_dir: header_folder / 'elements',
  exclude_files: private + sources.stdout().split())

# Libraries are named by flag, since for a target meson would ask users for all its build dependencies too.
pkgconfig = import('pkgconfig')
pkgconfig.generate(name: 'gst-montecarlo-kernels', description: 'Monte Carlo kernels for GPUs and CPUs',
  subdirs: meson.project_name(), requires: 'glib-2.0',
  libraries: ['-L${libdir}', '-lmckernels', '-lm'] + (library_folder in run_paths ? ['-Wl,-rpath,${libdir}'] : []))
pkgconfig.generate(name: 'gst-montecarlo', description: 'Base classes for Monte Carlo elements in GStreamer',
  subdirs: meson.project_name(), libraries: ['-L${libdir}', '-lgstmontecarlo'],
  requires: ['gst-montecarlo-kernels = ' + meson.project_version(), 'gstreamer-1.0', 'gstreamer-base-1.0'],
  variables: {'pluginsdir': '${prefix}' / plugin_destination})
