# GCC unrolls the kernels' short loops only with -fpeel-loops, and their arrays then become registers.
# It calls a variable unused if only clauses name it. A misspelt directive deserves a warning.
if NVC
ALL_ACC_FLAGS = -O2 -Minfo=accel $(OPENACC_FLAGS) $(ACC_CFLAGS) -Kieee
else
ALL_ACC_FLAGS = $(PROJECT_CFLAGS) $(CFLAGS) -std=gnu11 -fpeel-loops -Wno-unused-variable \
    -Wno-unused-but-set-variable -Wno-unused-but-set-parameter -Wunknown-pragmas $(OPENACC_FLAGS) \
    $(ACC_CFLAGS) $(EXACT_CFLAGS)
endif
ACC_COMPILE = $(ACC_CC) $(DEFS) $(DEFAULT_INCLUDES) -D_GNU_SOURCE $(PROJECT_INCLUDES) $(CPPFLAGS) \
    $(ALL_ACC_FLAGS)
# GCC 12 cannot offload with both -fopenacc and -fopenmp, so the harness's OpenMP is only a library here.
ACC_LINK = $(ACC_CC) $(ALL_ACC_FLAGS) $(LDFLAGS)

ACC_RUNTIME := $(call objects,$(call find,acc/runtime/*.c))
ACC_LADDERS := $(call ladders,acc,c)
ACC_FREESTYLE := $(call freestyle,acc)
ACC_PROBLEMS := $(call problems_of,acc,$(ACC_LADDERS))
acc/registry.c: $(call objects,$(ACC_FREESTYLE)) FORCE
	$(call write_registry,acc,$(ACC_PROBLEMS) $(ACC_LADDERS) $(ACC_FREESTYLE))

# A freestyle problem whose variant is in acc/NAME/ is plain C, which other programs may link too.
ACC_OBJECTS := $(ACC_RUNTIME) $(call objects,$(ACC_LADDERS) $(call freestyle,acc-inside))

if ACC
bin_PROGRAMS += parlab-acc
$(ACC_OBJECTS): COMPILE = $(ACC_COMPILE)
endif
# nvc lacks -MP, so its objects depend on every header that they might include.
if NVC
$(ACC_OBJECTS): DEPENDENCY_FLAGS =
$(ACC_OBJECTS): config.h $(filter acc/%.h common/%.h,$(SOURCE_FILES)) $(call find,freestyle/*.h)
endif
ACC_PARTS = $(ACC_RUNTIME) $(call objects,$(ACC_LADDERS) $(ACC_FREESTYLE) acc/registry.c) libharness.a
parlab_acc_SOURCES =
parlab_acc_LINK = $(ACC_LINK) -o $@
parlab_acc_LDADD = $(ACC_PARTS) $(ACC_LIBS)
parlab_acc_DEPENDENCIES = $(ACC_PARTS)
