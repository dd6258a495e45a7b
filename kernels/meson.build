kernel_config = configure_file(output: 'config.h',
  configuration: {'MC_HAVE_CUDA': nvcc.found().to_int(), 'MC_OLDEST_CUDA_ARCHITECTURE': get_option('oldest_gpu')})

kernel_sources = files(
  'anneal/chimera.c',
  'anneal/dense.c',
  'anneal/engine.c',
  'anneal/graph.c',
  'anneal/measure.c',
  'anneal/model.c',
  'anneal/schedule.c',
  'anneal/solver.c',
  'anneal/sparse.c',
  'anneal/tempering.c',
  'anneal/wave.c',
  'boson/bmcte.c',
  'boson/circuit.c',
  'boson/fock.c',
  'boson/postselect.c',
  'boson/probability.c',
  'boson/sampler.c',
  'boson/unitary.c',
  'census/canonical.c',
  'census/census.c',
  'census/orbits.c',
  'core/cpu_driver.c',
  'core/device.c',
  'core/error.c',
  'core/host_memory.c',
  'core/parallel.c',
  'core/sort.c',
  'core/sum.c',
  'core/type.c',
  'histogram/binning.c',
  'histogram/estimate.c',
  'histogram/join.c',
  'histogram/sums.c',
  'histogram/tally.c',
  'integral/expression.c',
  'integral/integral.c',
  'integral/program.c',
  'integral/totals.c',
  'permanent/minors.c',
  'permanent/permanent.c',
  'permanent/repeats.c',
  'permanent/rescale.c',
  'random/alias.c',
  'random/generator.c',
  'random/quasi_tables.c',
  'random/uniformity.c',
  'state/agenda.c',
  'state/catalogue.c',
  'state/gates.c',
  'state/rounds.c',
  'state/shots.c',
  'state/simplify.c',
  'state/state.c',
)
any_sources = files('anneal/chains_any.c', 'boson/fock_any.c', 'boson/probability_any.c', 'boson/sampler_any.c',
  'census/census_any.c', 'core/sum_any.c', 'histogram/join_any.c', 'permanent/repeats_any.c', 'permanent/rescale_any.c', 'state/double_any.c', 'state/single_any.c')
# Compiled once for each instruction set.
simd_sources = any_sources + files('anneal/sweep_cpu.c', 'boson/bmcte_cpu.c', 'histogram/tally_cpu.c',
  'integral/integral_cpu.c', 'permanent/minors_cpu.c', 'permanent/permanent_cpu.c', 'random/fill_cpu.c',
  'random/uniformity_cpu.c', 'state/gates_double_cpu.c', 'state/gates_single_cpu.c')
cuda_sources = any_sources + files('anneal/sweep.cu', 'boson/bmcte.cu', 'histogram/tally.cu', 'integral/integral.cu',
  'permanent/minors.cu', 'permanent/permanent.cu', 'random/fill.cu', 'random/uniformity.cu', 'state/gates_double.cu',
  'state/gates_single.cu')

blas = dependency('openblas', 'blas', include_type: 'system')
# conda-forge has no pkg-config files for these two. Its OpenBLAS includes LAPACKE.
lapacke = dependency('lapacke', method: 'pkg-config', required: not cc.has_function('LAPACKE_zgeqrf', dependencies: blas))
nauty = dependency('nauty', method: 'pkg-config', include_type: 'system', required: false)
if not nauty.found()
  nauty = cc.find_library('nauty', has_headers: 'nauty/nauty.h')
endif
# Debian's meson does not recognise this compiler's version of OpenMP.
openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
kernel_dependencies = [glib, libm, openmp, lapacke, blas, nauty]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif
simd_libraries = []
foreach name, flags : instruction_sets
  simd_libraries += static_library('mc-' + name, simd_sources,
    c_args: flags + ['-DMC_ISA=' + name, '-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math'],
    include_directories: top, dependencies: glib, pic: true)
endforeach

if nvcc.found()
  toolkit = fs.parent(fs.parent(run_command('readlink', '-f', nvcc.full_path(), check: true).stdout().strip()))
  # conda-forge keeps the headers only there.
  target = toolkit / 'targets' / (host_machine.cpu_family() == 'x86_64' ? 'x86_64-linux' : 'sbsa-linux')
  toolkit = fs.is_dir(target) ? target : toolkit
  kernel_sources += files('core/cuda_driver.c')
  # The static runtime lets the library load on machines with no CUDA at all.
  kernel_dependencies += [
    declare_dependency(compile_args: toolkit == '/usr' ? [] : ['-isystem', toolkit / 'include']),
    cc.find_library('cudart_static', dirs: [toolkit / 'lib64', toolkit / 'lib']),
    dependency('threads'), dependency('dl'), cc.find_library('rt'),
  ]

  # C++20 is the newest that nvcc knows. It also refuses a GCC newer than itself, so the launchers may need an older one.
  nvcc_flags = []
  foreach host : ['', 'g++-15', 'g++-14', 'g++-13', 'g++-12', '/usr/bin/g++']
    flags = ['-x', 'cu', '-std=c++20'] + (host != '' ? ['-ccbin', host] : [])
    if run_command(nvcc, flags, '-E', '/dev/null', capture: false, check: false).returncode() == 0
      nvcc_flags = flags
      break
    endif
  endforeach
  if nvcc_flags.length() == 0
    error('nvcc accepts no g++ found here. Name an older one in NVCC_CCBIN, or give -Dcuda=disabled.')
  endif
  nvcc_flags += ['-O3', '-lineinfo', '-I' + meson.project_source_root(), '-I' + meson.project_build_root(),
    '-Xcompiler=-fPIC,-Wall,-fno-exceptions,-fno-threadsafe-statics']
  foreach flag : run_command('pkg-config', '--cflags-only-I', 'glib-2.0', check: true).stdout().split()
    nvcc_flags += ['-isystem', flag.substring(2)]
  endforeach
  nvcc_flags += get_option('werror') ? ['-Werror=all-warnings', '-Xcompiler=-Werror'] : []
  foreach architecture : get_option('gpus')
    nvcc_flags += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
  endforeach
  nvcc_flags += '-gencode=arch=compute_@0@,code=compute_@0@'.format(get_option('oldest_gpu'))

  # meson's own CUDA support misses changes to headers.
  foreach source : cuda_sources
    kernel_sources += custom_target(input: source, output: '@BASENAME@.cu.o', depfile: '@BASENAME@.cu.d',
      command: [nvcc, nvcc_flags, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
  endforeach
endif

kernels_library = shared_library('mckernels', kernel_sources,
  include_directories: top, dependencies: kernel_dependencies, link_whole: simd_libraries,
  link_args: '-Wl,--exclude-libs,libcudart_static.a:libnauty.a', version: meson.project_version(), kwargs: installed)
kernels = declare_dependency(link_with: kernels_library, include_directories: top, dependencies: [glib, libm])
