# The prefixes for which there is a folder that GStreamer searches unasked. It never looks under /usr/local.
stock_plugins = gstreamer[0].get_variable('pluginsdir')
searched_folders = {
  '/usr/local': stock_plugins / meson.project_name(),
  fs.expanduser('~/.local'): 'share/gstreamer-1.0/plugins',
} + {gstreamer[0].get_variable('prefix'): stock_plugins}
plugin_destination = get_option('plugindir')
if plugin_destination == ''
  plugin_destination = searched_folders.get(prefix, get_option('libdir') / 'gstreamer-1.0')
endif
summary({'Libraries': library_folder, 'Plugins': prefix / plugin_destination, 'CUDA': nvcc.found()}, bool_yn: true)

plugins = []
foreach family, sources : families
  plugins += shared_module('gstmc' + family, family + '.c', sources,
    dependencies: [base, family_dependencies.get(family, [])], gnu_symbol_visibility: 'hidden',
    install_dir: plugin_destination, kwargs: installed)
endforeach
plugin_folder = meson.current_build_dir()
