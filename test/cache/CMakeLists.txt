jitspec_unittest(Cache USES jitspec-client)
# FaultTest.cpp makes these fail as a full disk or an NFS server would.
target_link_options(CacheTests PRIVATE
  LINKER:--wrap=open,--wrap=pread,--wrap=write,--wrap=close,--wrap=rename)
