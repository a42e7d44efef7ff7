# raywright_install_licences(FOLDER [OPTION...]) installs the terms of what comes with the build and is no package of the
# system's. The options are install's.
function(raywright_install_licences folder)
  install(FILES ${denoiser_licences} DESTINATION ${folder}/OpenImageDenoise ${ARGN})
  install(FILES ${meshoptimizer_licence} DESTINATION ${folder}/meshoptimizer ${ARGN})
  if(BasisUniversal_DIR)
    install(FILES "${BasisUniversal_DIR}/LICENSE" "${BasisUniversal_DIR}/NOTICE" DESTINATION ${folder}/basis_universal ${ARGN})
  endif()
  if(cuda_licences)
    install(FILES ${cuda_licences} DESTINATION ${folder}/CUDA ${ARGN})
  endif()
endfunction()
