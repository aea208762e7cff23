project('app', 'cpp', default_options: ['buildtype=release', 'b_lto=true'])
cpp = meson.get_compiler('cpp')

mode = get_option('profile') == '' ? ['--generate'] : ['--use', files(get_option('profile'))]
memprof = run_command('memprof', 'flags', '--cc=' + ' '.join(cpp.cmd_array()), mode, check: true).stdout().split()
add_project_arguments(memprof, language: 'cpp')
add_project_link_arguments(memprof, language: 'cpp')

parts = static_library('parts', 'app_middle.cc', 'app_leaf.cc', pic: false)
executable('app', 'app_main.cc', objects: 'check.o', link_with: parts)
