# Compiling one source for each instruction set. kernel/simd/instruction_sets.h chooses among them at run time.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(isas avx512 avx2 sse4)
  # g++ would copy or clear a large struct by a string instruction, which the next load must wait for.
  set(copy_flags -mmemcpy-strategy=vector_loop:-1:noalign -mmemset-strategy=vector_loop:-1:noalign)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  set(isas neon)
endif()
set(sse4_flags -msse4.2 -mpopcnt)
set(avx2_flags ${sse4_flags} -mavx2 -mfma -mbmi -mbmi2)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
set(neon_flags)
set(sse4_copy_flags ${copy_flags})
set(avx2_copy_flags ${copy_flags} -mmove-max=256 -mstore-max=256)
set(avx512_copy_flags ${copy_flags} -mmove-max=512 -mstore-max=512)

# Shading, unlike traversal, may fuse a multiply and an add. Clang flattens only one level of calls.
set(shading_options -ffp-contract=fast -fno-trapping-math
  "$<$<AND:${in_release},$<CXX_COMPILER_ID:Clang>>:SHELL:-mllvm -inline-threshold=5000>")

# raywright_compile_for_each_isa(TARGET SOURCE NAME [OPTION...]) adds the objects to TARGET. Each keeps one global symbol, NAME_ISA.
# Their copies of inline functions are made local, or the linker could hand everyone a copy that needs AVX-512.
function(raywright_compile_for_each_isa target source name)
  foreach(isa IN LISTS isas)
    set(objects ${name}-${isa})
    add_library(${objects} OBJECT ${source})
    raywright_compile_for_library(${objects})
    set_target_properties(${objects} PROPERTIES UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
    target_include_directories(${objects} PRIVATE "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    target_compile_definitions(${objects} PRIVATE RW_ISA=${isa} RW_ISA_NAME="${isa}")
    target_compile_options(${objects} PRIVATE ${${isa}_flags} ${ARGN} -fno-lto
      $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    target_compile_options(${objects} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:${${isa}_copy_flags}>")
    set(private "${CMAKE_CURRENT_BINARY_DIR}/${objects}.o")
    add_custom_command(OUTPUT "${private}"
      COMMAND "${CMAKE_OBJCOPY}" --remove-section=.group --keep-global-symbol=${name}_${isa}
        "$<TARGET_OBJECTS:${objects}>" "${private}"
      DEPENDS ${objects} "$<TARGET_OBJECTS:${objects}>"
      VERBATIM)
    target_sources(${target} PRIVATE "${private}")
  endforeach()
endfunction()
