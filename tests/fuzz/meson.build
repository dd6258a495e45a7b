# These parsers are in plugins, which cannot be linked to.
plugin_parsers = files('../../elements/anneal/recipe.c', '../../elements/boson/photons.c',
  '../../elements/boson/program.c', '../../elements/state/selection.c')
# Only ./run uses fuzzer.c. It is here to be compiled and linted.
replay = executable('fuzz-replay', 'replay.c', 'targets.c', 'fuzzer.c', plugin_parsers, dependencies: support)
test('replay', replay, suite: 'fuzz', kwargs: test_options)
test('limits', python, args: files('limits.py'), suite: 'fuzz', kwargs: test_options)
