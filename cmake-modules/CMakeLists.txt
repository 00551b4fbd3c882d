include(CMakePackageConfigHelpers)

set(package "${PROJECT_BINARY_DIR}/lib/cmake/Hybridizer")
_hybridizer_dotnet_root(dotnet_root "${HYBRIDIZER_DOTNET}")
configure_file(HybridizerConfig.cmake.in "${package}/HybridizerConfig.cmake" @ONLY)
# For hyb doctor.
file(CONFIGURE OUTPUT "${package}/dotnet-root" CONTENT "@dotnet_root@\n" @ONLY)
foreach(file HybridizerKernels.cmake HybridizerArguments.cmake HybridizerTargets.cmake HybridizerTools.cmake
             HybridizerInstall.cmake HybridizerWithdrawal.cmake main.c.in withdrawal.cmake.in
             HybridizerEditor.cmake HybridizerEditor.props HybridizerEditor.targets editor-build.cmake)
  configure_file(${file} "${package}/${file}" COPYONLY)
endforeach()
# The check of the pointer size would turn away a project that has enabled no language.
write_basic_package_version_file("${package}/HybridizerConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

if(HYBRIDIZER_INSTALL)
  install(DIRECTORY "${package}" DESTINATION lib/cmake)
endif()
