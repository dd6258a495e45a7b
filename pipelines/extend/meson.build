project('decays', 'c', default_options: ['buildtype=release', 'warning_level=2'])

montecarlo = dependency('gst-montecarlo')
shared_module('gstdecays', 'diphoton.c', dependencies: montecarlo,
  install: true, install_dir: montecarlo.get_variable('pluginsdir'))
