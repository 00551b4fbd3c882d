# The system layer: see system.h.
file(GLOB sources CONFIGURE_DEPENDS posix/*.c)
add_library(hybridizer_system STATIC ${sources})
target_include_directories(hybridizer_system PUBLIC ..)
target_compile_definitions(hybridizer_system PRIVATE _GNU_SOURCE)
set_target_properties(hybridizer_system PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

find_package(Threads REQUIRED)
target_link_libraries(hybridizer_system PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# For a library that users link: see private_copy.h.
add_library(hybridizer_system_private_copy INTERFACE)
target_include_directories(hybridizer_system_private_copy INTERFACE ..)
target_compile_definitions(hybridizer_system_private_copy INTERFACE _GNU_SOURCE)
