cmake_minimum_required(VERSION 3.25)
project(Course LANGUAGES CXX)

find_package(Lockstep REQUIRED)
lockstep_add_course("${PROJECT_SOURCE_DIR}")
