support = declare_dependency(
  link_with: static_library('support', 'support/devices.c', 'support/files.c', 'support/gf2.c', 'support/pipelines.c',
    'support/reference.c',
    dependencies: [base, hdf5]),
  dependencies: [base, hdf5, dependency('gstreamer-check-1.0', include_type: 'system')])

prerequisites = plugins
instrumented = get_option('b_sanitize') != 'none'
test_environment = environment({
  'GST_PLUGIN_PATH': plugin_folder,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'MC_TEST_DATA': get_option('data'),
  'PYTHONDONTWRITEBYTECODE': '1',
  'GST_MC_BUILD': meson.project_build_root(),
})
test_environment.prepend('PYTHONPATH', meson.current_source_dir() / 'support')
test_environment.prepend('GI_TYPELIB_PATH', meson.project_build_root() / 'elements')
test_environment.prepend('LD_LIBRARY_PATH', meson.project_build_root() / 'elements')
embedding = executable('embed', '../pipelines/embed.c', dependencies: base)
tools += embedding
if instrumented
  # The stock scanner cannot load instrumented plugins.
  test_environment.set('GST_REGISTRY_FORK', 'no')
  test_environment.set('MC_TEST_SLOWDOWN', '20')
  libasan = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout().strip()
  test_environment.set('MC_TEST_PRELOAD', libasan)
  test_environment.set('UBSAN_OPTIONS', 'halt_on_error=1:print_stacktrace=1')
  # The leak check guesses the size of a loaded library's thread-local storage, and crashes when that is wrong. Frames on
  # the heap would make the kernels half as fast.
  test_environment.set('ASAN_OPTIONS', 'intercept_tls_get_addr=0:detect_stack_use_after_return=0')
  test_environment.set('LSAN_OPTIONS',
    'print_suppressions=0:suppressions="@0@"'.format(meson.current_source_dir() / 'support/leaks.supp'))
  test_environment.set('G_SLICE', 'always-malloc')
  # Loading every stock plugin outgrows GLib's table of quarks, and it leaks the old one on purpose. So no test scans them.
  if get_option('b_sanitize').contains('address')
    prerequisites += custom_target('registry', output: 'elements.txt', capture: true, depends: plugins,
      command: find_program('gst-inspect-1.0'),
      env: {'GST_PLUGIN_PATH': plugin_folder, 'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
        'GST_REGISTRY_FORK': 'no', 'LD_PRELOAD': libasan, 'ASAN_OPTIONS': 'detect_leaks=0'})
  endif
endif
# One at a time: each uses every core, and some check how soon a run stops.
test_options = {'env': test_environment, 'depends': [prerequisites, typelib, embedding], 'protocol': 'tap', 'timeout': 1200, 'is_parallel': false}

# CI runs these once, and not again under the sanitizers or with other libraries.
long = ['annealing', 'boltzmann', 'census', 'circuits', 'generators', 'integrals', 'manual', 'permanent', 'physics',
  'sampling']

foreach suite, names : {
  'kernels': ['anneal', 'bmcte', 'census', 'permanent', 'random', 'shots', 'sort', 'tally', 'unitary'],
  'elements': ['arrays', 'buffers', 'decimal'],
  'pipelines': ['control', 'cycles', 'invariance', 'physics', 'progress', 'refusals', 'viewers'],
}
  foreach name : names
    program = executable(suite + '-' + name, suite / name + '.c', dependencies: support)
    test(name, program, suite: [suite] + (name in long ? ['long'] : []), kwargs: test_options)
  endforeach
endforeach

# Debian's own Python comes first, since ./dev installs the modules for that one.
python = find_program(get_option('python') != '' ? get_option('python') : ['/usr/bin/python3', 'python3'])
foreach name : ['annealing', 'boltzmann', 'census', 'checkpoints', 'circuits', 'embedding', 'estimates', 'examples', 'fixtures', 'formats', 'generators', 'integrals',
  'manual', 'matrices', 'models', 'patterns', 'readers', 'sampling', 'shards', 'statefiles', 'states', 'watching'] + (cairo.found() ? ['plots'] : [])
  test(name, python, args: files('pipelines' / name + '.py'),
    suite: ['pipelines'] + (name in long ? ['long'] : []), kwargs: test_options)
endforeach
test('includes', python, args: files('elements/includes.py'), suite: 'elements', kwargs: test_options)

if cc.has_header('Random123/philox.h')
  tools += executable('baseline', 'benchmarks/baseline.c', dependencies: kernels, c_args: '-O3')
endif
native = host_machine.cpu_family() == 'x86_64' ? ['-O3', '-march=native'] : ['-O3']
tools += executable('ceiling', 'benchmarks/ceiling.c', dependencies: glib, c_args: native)
tools += executable('elimination', 'benchmarks/elimination.c', 'support/gf2.c', dependencies: kernels, c_args: native)
tools += executable('permanents', 'benchmarks/permanents.c', dependencies: kernels)
tools += executable('player', 'benchmarks/player.c', dependencies: base)

# Only tests/install runs these two. They are here to be linted and held to the project's warnings.
static_library('extend', '../pipelines/extend/diphoton.c', '../pipelines/extend/permanent.c', dependencies: base)
test('tutorial', python, args: files('install/tutorial.py'), suite: 'install', kwargs: test_options)
subdir('fuzz')
