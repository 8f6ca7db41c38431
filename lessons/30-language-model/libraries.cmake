# The demo reads a model's JSON files, and cuts text into words by Unicode's classes of characters.
# Debian has these as nlohmann-json3-dev, libpcre2-dev and pkg-config.
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)
target_link_libraries(${LOCKSTEP_COURSE_TARGET} PRIVATE nlohmann_json::nlohmann_json PkgConfig::pcre2)
