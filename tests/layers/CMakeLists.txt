# Dependencies point one way: every #include of the product is held against layers.txt.
add_test(NAME layers/includes COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${PROJECT_SOURCE_DIR}")
set_tests_properties(layers/includes PROPERTIES LABELS layers)
