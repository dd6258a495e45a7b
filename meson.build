project('gst-montecarlo', 'c',
  version: '0.1.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')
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
config.set10('MC_HAVE_CUDA', nvcc.found())
config.set('MC_OLDEST_CUDA_ARCHITECTURE', get_option('oldest_gpu'))
configure_file(output: 'config.h', configuration: config)

subdir('kernels')
subdir('elements')
subdir('plugins')
tools = []
if get_option('tests')
  subdir('tests')
endif

# What ./dev builds before it runs a command.
alias_target('programs', plugins, typelib, tools)
