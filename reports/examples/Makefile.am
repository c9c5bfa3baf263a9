# `make worked` renders the worked reports, in work/examples under the build directory.
WORKED = O1 M1 G1 C0 A1 PG
EXTRA_DIST += $(patsubst $(srcdir)/%,%,$(wildcard $(WORKED:%=$(srcdir)/reports/examples/%/*)))

.PHONY: worked
worked: parlab-course
	@for id in $(WORKED); do \
	    case $$id in A1) edition=tokyo-2026 ;; *) edition=default ;; esac; \
	    $(MKDIR_P) work/examples && rm -rf work/examples/$$id && \
	    cp -R $(srcdir)/reports/examples/$$id work/examples && chmod -R u+w work/examples && \
	    ./parlab-course report $$id --course $$edition --dir work/examples/$$id || exit; done
