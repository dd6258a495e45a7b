project('gst-montecarlo', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  # gnu2x is C23, by the name that Debian's meson knows.
  default_options: ['c_std=gnu2x', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')
if cc.get_id() != 'gcc' or cc.version().version_compare('< 16')
  error('This needs GCC 16 or later, but found', cc.get_id(), cc.version() + '. Name another compiler in CC.')
endif
fs = import('fs')
top = include_directories('.')

add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral',
  language: 'c')

glib = dependency('glib-2.0', version: '>= 2.68', include_type: 'system')
gstreamer = [dependency('gstreamer-1.0', version: '>= 1.20', include_type: 'system'),
  dependency('gstreamer-base-1.0', include_type: 'system')]
libm = cc.find_library('m')

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))

config = configuration_data()
config.set_quoted('PACKAGE', meson.project_name())
config.set_quoted('VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

# Run paths spare any prefix ldconfig and LD_LIBRARY_PATH. The second is for a GStreamer that is not the system's.
prefix = get_option('prefix')
library_folder = prefix / get_option('libdir')
header_folder = get_option('includedir') / meson.project_name()
run_paths = []
foreach folder : [library_folder, gstreamer[0].get_variable('libdir')]
  if not folder.startswith('/usr/lib') and folder not in run_paths
    run_paths += folder
  endif
endforeach
installed = {'install': true, 'install_rpath': ':'.join(run_paths)}

subdir('kernels')
subdir('elements')
subdir('plugins')
subdir('sdk')
tools = []
if get_option('tests')
  subdir('tests')
endif

# What ./dev builds before it runs a command.
alias_target('programs', plugins, typelib, tools)
