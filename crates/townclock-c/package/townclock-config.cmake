# Defines townclock::static and townclock::shared. It lies in lib/cmake/townclock, under any prefix.
# The Debug configuration gets the libraries that can serve the viewer.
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
  IMPORTED_LOCATION_DEBUG "${_townclock}/debug/@STATIC@"
  INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")
set_target_properties(townclock::shared PROPERTIES
  IMPORTED_LOCATION "${_townclock}/@SHARED@"
  IMPORTED_LOCATION_DEBUG "${_townclock}/debug/@SHARED@")
if(WIN32)
  set_target_properties(townclock::shared PROPERTIES
    IMPORTED_IMPLIB "${_townclock}/@IMPORT@"
    IMPORTED_IMPLIB_DEBUG "${_townclock}/debug/@IMPORT@")
endif()
unset(_townclock)
