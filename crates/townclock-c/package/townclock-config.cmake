# Defines townclock::static and townclock::shared. It lies in lib/cmake/townclock, under any prefix.
if(TARGET townclock::static)
  return()
endif()
get_filename_component(_townclock "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(townclock::static STATIC IMPORTED)
add_library(townclock::shared SHARED IMPORTED)
set_target_properties(townclock::static townclock::shared PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_townclock}/include")
set_target_properties(townclock::static PROPERTIES
  IMPORTED_LOCATION "${_townclock}/@STATIC@"
  INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")
set_target_properties(townclock::shared PROPERTIES
  IMPORTED_LOCATION "${_townclock}/@SHARED@")
if(WIN32)
  set_target_properties(townclock::shared PROPERTIES
    IMPORTED_IMPLIB "${_townclock}/@IMPORT@")
endif()
unset(_townclock)
