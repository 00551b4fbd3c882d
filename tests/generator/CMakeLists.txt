# Random kernels, held against .NET. These are the quick fixed sets; hunt.sh runs any number, and reduces one that fails.
set(here "${CMAKE_CURRENT_BINARY_DIR}")
set(run_writer "${main_ROOT}/dotnet" exec "${here}/writer.dll")

file(GLOB_RECURSE writer CONFIGURE_DEPENDS "writer/*.cs")
file(GLOB_RECURSE checker CONFIGURE_DEPENDS "checker/*.cs")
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

function(add_generated_set subject il sdk first_seed count)
  set(program generator-${subject}-${il})
  add_custom_command(OUTPUT ${program}.cs COMMAND ${run_writer} write ${subject} ${program}.cs ${first_seed} ${count}
                     DEPENDS generator_writer "${here}/writer.dll" VERBATIM)
  use_variant(${sdk} ${il})
  # Heap programs have wrong directions on purpose, paths for the host, and loops that cannot use vector units.
  set(expected_heaps NO_WARN HYB0112 HYB0206 HYB0207 HYB0302 HYB0501)
  hybridizer_add_kernels(${program} EXECUTABLE SOURCES ${checker} "${here}/${program}.cs" FLAVORS ${ARGN}
                         ${expected_${subject}})

  set(prefix_CUDA "${HYBRIDIZER_WITH_GPU}")
  foreach(flavor IN LISTS ARGN)
    set(test generator/${flavor}/${subject}-${il}-net${${sdk}_MAJOR})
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
add_generated_set(numbers release main 1 20 ${flavors})
add_generated_set(nests release main 0 24 ${flavors})
list(APPEND flavors OMP)
list(REMOVE_DUPLICATES flavors)
add_generated_set(heaps release main 0 40 ${flavors})
add_test_on_double(heaps-on-double generator-heaps-release)
set(HYBRIDIZER_CXX "${HYBRIDIZER_SANITIZING_CXX}")
set(sdk main)
if(second_ROOT)
  set(sdk second)
endif()
add_generated_set(numbers debug ${sdk} 21 50 OMP)
add_generated_set(nests debug ${sdk} 24 16 OMP)
add_generated_set(heaps debug ${sdk} 64 20 OMP)
