# The system layer: see system.h.
if(WIN32)
  set(folder windows)
  set(features _WIN32_WINNT=0x0A00)
else()
  set(folder posix)
  set(features _GNU_SOURCE)
endif()
file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
add_library(hybridizer_system STATIC ${sources})
target_include_directories(hybridizer_system PUBLIC ..)
target_compile_definitions(hybridizer_system PRIVATE ${features})
set_target_properties(hybridizer_system PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

if(WIN32)
  # Satellites and the runtime free each other's memory, so all use the Universal CRT, as .NET does. Some builds of
  # MinGW ask for msvcrt, and find a linker script under that name.
  file(CONFIGURE OUTPUT ucrt/libmsvcrt.a CONTENT "${HYBRIDIZER_UCRT_SCRIPT};")
  add_library(hybridizer_ucrt INTERFACE)
  target_compile_definitions(hybridizer_ucrt INTERFACE _UCRT)
  target_link_directories(hybridizer_ucrt INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/ucrt")
  # No DLL of the compiler's, and as much stack as on Linux.
  target_link_options(hybridizer_ucrt INTERFACE -static "LINKER:--stack,8388608")
  target_link_libraries(hybridizer_system PUBLIC hybridizer_ucrt PRIVATE synchronization)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(hybridizer_system PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endif()

# For a library that users link: see private_copy.h.
add_library(hybridizer_system_private_copy INTERFACE)
target_include_directories(hybridizer_system_private_copy INTERFACE ..)
target_compile_definitions(hybridizer_system_private_copy INTERFACE ${features})
