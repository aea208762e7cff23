---
HeapProfileRecords:
  - GUID: _Z4leafv
    AllocSites:
      - Callstack:
          - { Function: _Z4leafv, LineOffset: 1, Column: 10, IsInlineFrame: true }
          - { Function: _Z3midv, LineOffset: 1, Column: 10, IsInlineFrame: false }
          - { Function: main, LineOffset: 1, Column: 7, IsInlineFrame: false }
        MemInfoBlock:
          AllocCount: 2
          TotalSize: 400
          TotalLifetime: 1000000
          TotalLifetimeAccessDensity: 1
  - GUID: main
    CallSites:
      - Frames:
          - { Function: main, LineOffset: 1, Column: 7, IsInlineFrame: false }
        CalleeGuids: [ _Z3midv, 0x1234 ]
DataAccessProfiles:
  KnownColdSymbols: [ table ]
...
