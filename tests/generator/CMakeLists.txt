# Random kernels, held against .NET. These are the quick fixed sets; hunt.sh runs any number, and reduces one that fails.
set(here "${CMAKE_CURRENT_BINARY_DIR}")
set(run_writer "${main_ROOT}/dotnet" exec "${here}/writer.dll")

file(GLOB writer CONFIGURE_DEPENDS "writer/*.cs")
file(GLOB checker CONFIGURE_DEPENDS "checker/*.cs")
_hybridizer_glob(framework "${main_PACK}/ref/net${main_MAJOR}.0" "*.dll")
list(TRANSFORM framework PREPEND -reference:)
configure_file(writer/runtimeconfig.json.in writer.runtimeconfig.json @ONLY)
add_custom_command(OUTPUT writer.dll
                   COMMAND "${main_ROOT}/dotnet" exec "${main_COMPILER}" -nologo -noconfig -nostdlib -optimize
                           -langversion:12 -nullable:enable -warnaserror -out:writer.dll ${framework} ${writer}
                   DEPENDS ${writer}
                   COMMENT "Compiling the writer of random kernels"
                   VERBATIM)
add_custom_target(generator_writer DEPENDS writer.dll)

function(add_generated_set il sdk first_seed count)
  set(program generator-${il})
  add_custom_command(OUTPUT ${il}.cs COMMAND ${run_writer} write ${il}.cs ${first_seed} ${count}
                     DEPENDS generator_writer "${here}/writer.dll" VERBATIM)
  use_variant(${sdk} ${il})
  hybridizer_add_kernels(${program} EXECUTABLE SOURCES ${checker} "${here}/${il}.cs" FLAVORS ${ARGN})

  set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
  foreach(flavor IN LISTS ARGN)
    set(test generator/${flavor}/${il}-net${${sdk}_MAJOR})
    add_test(NAME ${test} COMMAND ${prefix_${flavor}} "${HYBRIDIZER_WITH_SANITIZERS}" ${flavor}
                                  $<TARGET_FILE:${program}>)
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 LABELS "generator;${flavor}"
                         ENVIRONMENT "OMP_WAIT_POLICY=passive;DOTNET_ROOT=${${sdk}_ROOT}")
  endforeach()
endfunction()

# Compiling is what takes the time, so Release IL goes to the GPU and the widest SIMD flavor, and Debug IL to OMP.
set(flavors ${HYBRIDIZER_TEST_SIMD_FLAVORS})
list(POP_BACK flavors widest)
set(flavors ${widest})
if(NOT flavors)
  set(flavors OMP)
endif()
if(HYBRIDIZER_NVCC)
  list(APPEND flavors CUDA)
else()
  add_skipped_test(generator/CUDA "no nvcc")
endif()
add_generated_set(release main 1 20 ${flavors})
set(HYBRIDIZER_CXX "${HYBRIDIZER_SANITIZING_CXX}")
if(second_ROOT)
  add_generated_set(debug second 21 50 OMP)
else()
  add_generated_set(debug main 21 50 OMP)
endif()
