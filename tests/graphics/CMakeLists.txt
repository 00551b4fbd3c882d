if(NOT HYBRIDIZER_NVCC)
  add_skipped_test(graphics/OpenGL "no nvcc")
  return()
endif()

hybridizer_add_kernels(graphics EXECUTABLE SOURCES Program.cs OpenGl.cs FLAVORS CUDA)
add_test(NAME graphics/OpenGL COMMAND "${HYBRIDIZER_WITH_GPU}" $<TARGET_FILE:graphics>)
set_tests_properties(graphics/OpenGL PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120 LABELS CUDA
                     ENVIRONMENT "HYBRIDIZER_FLAVOR=CUDA;DOTNET_ROOT=${main_ROOT}")
