HeapProfileRecords:
  - GUID: _ZL4roomPNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEm
    AllocSites:
      - Callstack:
          - { Function: _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6appendEmc, LineOffset: 1, Column: 16, IsInlineFrame: true }
          - { Function: _ZL4roomPNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEm, LineOffset: 2, Column: 9, IsInlineFrame: false }
          - { Function: main, LineOffset: 3, Column: 22, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 3001, TotalLifetime: 900000, TotalLifetimeAccessDensity: 0 }
      - Callstack:
          - { Function: _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6appendEmc, LineOffset: 1, Column: 16, IsInlineFrame: true }
          - { Function: _ZL4roomPNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEm, LineOffset: 2, Column: 9, IsInlineFrame: false }
          - { Function: main, LineOffset: 4, Column: 22, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4001, TotalLifetime: 900000, TotalLifetimeAccessDensity: 900 }
