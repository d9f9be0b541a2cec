# A real Windows JVM, Wine to run it, and MinGW for DLLs with DWARF.
debian wine wine64 g++-mingw-w64-x86-64-win32
conda_forge windows-jdk --platform win-64 --no-deps openjdk=17
