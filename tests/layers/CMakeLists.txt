# Dependencies point one way. Between folders every #include of the product is held against layers.txt, within a folder
# no files need each other, and only src/system/ knows the operating system.
add_test(NAME layers/includes COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME layers/circles COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/circles.sh" "${PROJECT_SOURCE_DIR}")
add_test(NAME layers/system
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/system.sh" "${PROJECT_SOURCE_DIR}" "${CMAKE_C_COMPILER}")
set_tests_properties(layers/includes layers/circles layers/system PROPERTIES LABELS layers)
