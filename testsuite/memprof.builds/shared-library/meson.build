project('app', 'c', 'cpp', default_options: ['werror=true'])

cc = meson.get_compiler('c')
cc.has_argument('-fstack-protector-strong')
cc.compiles('int probe (void) { return 0; }', args: '-Werror', name: 'strict')

store = shared_library('store', 'store.c', objects: 'check.o')
executable('app', 'main.c', link_with: store)
