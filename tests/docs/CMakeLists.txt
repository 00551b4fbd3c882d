# The README and the manual: their links, and their samples, which are built from the Markdown itself.
include(../scenarios/support/Scripts.cmake)
add_script_suite(docs)
