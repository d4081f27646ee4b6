"""What both compilers share: the target, LLVM's passes, the cache of object files, and linking."""
