# CPack reads this once for each package.
set(own_component bundled)
if(CPACK_GENERATOR STREQUAL DEB)
  set(own_component debian)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_WARPDESK_BUILD} Warpdesk Unspecified /
                                 ${CPACK_WARPDESK_BUILD} Warpdesk ${own_component} /)
