# A debugger to call the C entry points, and a second C library and loader.
debian gdb musl-tools
