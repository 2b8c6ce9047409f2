isosign_test(torsion_test
  SOURCES decompose_test.cc find_basis_test.cc subgroup_test.cc
  LIBRARIES isosign_test_support)
