# The examples, against an installed parlab:
#
#     cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/diffusion
cmake_minimum_required(VERSION 3.12)
project(parlab_examples C)

find_package(parlab 0.1 REQUIRED OPTIONAL_COMPONENTS mpi cuda mpi_cuda)

add_executable(diffusion diffusion.c)
target_link_libraries(diffusion PRIVATE parlab::parlab)

foreach(backend mpi cuda mpi_cuda)
    if(parlab_${backend}_FOUND)
        add_executable(diffusion_${backend} diffusion_${backend}.c)
        target_link_libraries(diffusion_${backend} PRIVATE parlab::${backend})
    endif()
endforeach()
