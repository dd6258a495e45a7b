plugins = []
foreach family, sources : families
  plugins += shared_module('gstmc' + family, family + '.c', sources,
    dependencies: [base, family_dependencies.get(family, [])], gnu_symbol_visibility: 'hidden',
    install: true, install_dir: get_option('libdir') / 'gstreamer-1.0')
endforeach
plugin_folder = meson.current_build_dir()
