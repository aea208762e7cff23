CXXFLAGS := -O2 -flto -MMD $(shell memprof flags --cc='$(REAL_CXX)' --use=app.memprof)
app: app_main.o app_middle.o app_leaf.o check.o
	$(CXX) $(CXXFLAGS) $^ -o $@
-include *.d
