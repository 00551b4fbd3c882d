# Finds the tools that a build of kernels runs: the .NET SDK, nvcc and a C++ compiler.

# Lists what matches PATTERN in FOLDER, whose own name may hold wildcard characters.
function(_hybridizer_glob result folder pattern)
  string(REGEX REPLACE "([[*?])" "[\\1]" folder "${folder}")
  file(GLOB matches "${folder}/${pattern}")
  set(${result} "${matches}" PARENT_SCOPE)
endfunction()

function(_hybridizer_newest_folder result parent pattern)
  _hybridizer_glob(folders "${parent}" "${pattern}")
  list(SORT folders COMPARE NATURAL)
  list(POP_BACK folders newest)
  set(${result} "${newest}" PARENT_SCOPE)
endfunction()

function(_hybridizer_dotnet_root result dotnet)
  file(REAL_PATH "${dotnet}" dotnet)
  cmake_path(GET dotnet PARENT_PATH root)
  set(${result} "${root}" PARENT_SCOPE)
endfunction()

# Passes over a dotnet that has only a runtime, or an SDK that is too old.
function(_hybridizer_validate_dotnet is_valid dotnet)
  _hybridizer_dotnet_root(root "${dotnet}")
  _hybridizer_newest_folder(sdk "${root}/sdk" "[0-9]*")
  cmake_path(GET sdk FILENAME version)
  if(NOT version VERSION_GREATER_EQUAL 8)
    set(${is_valid} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets <PREFIX>_ROOT, _MAJOR, _COMPILER (csc.dll), _PACK (reference assemblies) and _FRAMEWORK (their implementation)
# for the newest .NET of DOTNET, or for the major version MAJOR if that is not empty. Its own SDK compiles for it, or
# else the newest.
function(_hybridizer_describe_dotnet prefix dotnet major)
  _hybridizer_dotnet_root(root "${dotnet}")
  _hybridizer_newest_folder(sdk "${root}/sdk" "${major}.*")
  if(NOT major OR NOT sdk)
    _hybridizer_newest_folder(sdk "${root}/sdk" "[0-9]*")
  endif()
  set(compiler "${sdk}/Roslyn/bincore/csc.dll")
  cmake_path(GET sdk FILENAME version)
  if(NOT EXISTS "${compiler}" OR version VERSION_LESS "${major}")
    string(STRIP ".NET SDK ${major}" wanted)
    message(FATAL_ERROR "Hybridizer: there is no ${wanted} in '${root}/sdk'. Install it, or set HYBRIDIZER_DOTNET "
                        "to the dotnet command of an installation that has it.")
  endif()
  if(NOT major)
    string(REGEX MATCH "^[0-9]+" major "${version}")
  endif()
  if(major LESS 8)
    message(FATAL_ERROR "Hybridizer needs .NET SDK 8 or later, and this is ${major}, in '${root}'. "
                        "Set HYBRIDIZER_DOTNET to the dotnet command of a newer one.")
  endif()
  _hybridizer_newest_folder(pack "${root}/packs/Microsoft.NETCore.App.Ref" "${major}.*")
  _hybridizer_newest_folder(framework "${root}/shared/Microsoft.NETCore.App" "${major}.*")
  if(NOT pack OR NOT framework)
    message(FATAL_ERROR "Hybridizer: '${root}' lacks the targeting pack or the runtime of .NET ${major}. "
                        "Install the whole SDK (the package dotnet-sdk-${major}.0).")
  endif()

  # An update of .NET replaces these folders or adds newer ones, and then they must be looked for again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${compiler}" "${framework}/System.Runtime.dll"
               "${root}/shared/Microsoft.NETCore.App")
  set(${prefix}_ROOT "${root}" PARENT_SCOPE)
  set(${prefix}_MAJOR "${major}" PARENT_SCOPE)
  set(${prefix}_COMPILER "${compiler}" PARENT_SCOPE)
  set(${prefix}_PACK "${pack}" PARENT_SCOPE)
  set(${prefix}_FRAMEWORK "${framework}" PARENT_SCOPE)
endfunction()

# Gives nvcc if it has a host compiler, which FLAGS may name; else NVRTC; else a false value.
function(_hybridizer_cuda_compiler result flags)
  set(name g++)
  if(CMAKE_HOST_WIN32)
    set(name cl)
  endif()
  find_program(_hybridizer_host_compiler ${name} PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  set(${result} "${HYBRIDIZER_NVRTC}" PARENT_SCOPE)
  if(HYBRIDIZER_NVCC AND (_hybridizer_host_compiler OR DEFINED ENV{NVCC_CCBIN} OR
                          "${flags} $ENV{NVCC_PREPEND_FLAGS} $ENV{NVCC_APPEND_FLAGS}" MATCHES "-ccbin|-compiler-bindir"))
    set(${result} "${HYBRIDIZER_NVCC}" PARENT_SCOPE)
  endif()
endfunction()

# Fills the cache variables HYBRIDIZER_DOTNET, HYBRIDIZER_NVCC, HYBRIDIZER_NVRTC and HYBRIDIZER_CXX, unless the user has.
function(_hybridizer_find_tools fallback_dotnet_root)
  find_program(HYBRIDIZER_DOTNET dotnet
               HINTS ENV DOTNET_ROOT
               PATHS "$ENV{CONDA_PREFIX}/lib/dotnet" "$ENV{HOME}/.dotnet" /usr/share/dotnet /usr/lib/dotnet
                     "$ENV{ProgramFiles}/dotnet" ${fallback_dotnet_root}
               VALIDATOR _hybridizer_validate_dotnet NO_CMAKE_FIND_ROOT_PATH
               DOC "The dotnet command of the SDK that compiles C#")
  if(NOT HYBRIDIZER_DOTNET)
    message(FATAL_ERROR "Hybridizer needs .NET SDK 8 or later and found none. Put its dotnet command on PATH, or set "
                        "HYBRIDIZER_DOTNET to it. In Hybridizer's source folder, './build.sh demo' fetches one.")
  endif()

  if(NOT DEFINED HYBRIDIZER_NVCC OR HYBRIDIZER_NVCC MATCHES "NOTFOUND$")
    set(toolkits ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT} $ENV{CUDA_PATH} $ENV{CUDA_HOME})
    list(TRANSFORM toolkits APPEND /bin)
    set(chosen ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX})
    list(FILTER chosen INCLUDE REGEX "nvcc(\\.exe)?$")
    find_program(HYBRIDIZER_NVCC NAMES ${chosen} nvcc HINTS ${toolkits} PATHS /usr/local/cuda/bin /opt/cuda/bin
                 NO_CMAKE_FIND_ROOT_PATH DOC "The CUDA compiler, or OFF to build without one")
  endif()
  if(HYBRIDIZER_NVCC OR HYBRIDIZER_NVCC MATCHES "NOTFOUND$")
    set(names libnvrtc.so.13 libnvrtc.so.12)
    if(CMAKE_HOST_WIN32)
      set(names nvrtc64_130_0.dll nvrtc64_120_0.dll)
    endif()
    find_file(HYBRIDIZER_NVRTC NAMES ${names}
              PATHS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH ENV CUDA_HOME ENV CONDA_PREFIX
                    ENV LD_LIBRARY_PATH ENV PATH /usr/local/cuda /opt/cuda /usr/lib/x86_64-linux-gnu /usr/lib/aarch64-linux-gnu
              PATH_SUFFIXES lib64 lib bin/x64 bin Library/bin NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
              DOC "The NVRTC library, for where nvcc or its host compiler is missing")
    if(NOT HYBRIDIZER_NVCC AND NOT HYBRIDIZER_NVRTC)
      message(STATUS "Hybridizer: nvcc was not found, nor NVRTC, so kernels will run on the CPU only")
    endif()
  endif()

  # hyb speaks GCC's options, which MSVC does not take.
  set(chosen ${CMAKE_CXX_COMPILER} $ENV{CXX})
  list(FILTER chosen EXCLUDE REGEX "(^|[/\\])cl(\\.exe)?$")
  find_program(HYBRIDIZER_CXX NAMES ${chosen} c++ g++ clang++ clang-cl NO_CMAKE_FIND_ROOT_PATH
               DOC "The C++ compiler that builds satellites")
  if(NOT HYBRIDIZER_CXX)
    message(STATUS "Hybridizer: no C++ compiler was found, so on the CPU kernels will run as ordinary .NET methods")
  endif()
endfunction()
