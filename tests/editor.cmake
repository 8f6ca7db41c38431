foreach(tag editor clangd clangd-programs)
  add_test(NAME ${tag} COMMAND lockstep-tests "[${tag}]")
endforeach()
# Each host program brings a large header.
set_tests_properties(clangd-programs PROPERTIES LABELS full)
