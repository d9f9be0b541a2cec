// Three functions with one start, of which the first is shorter.
  .text
  .globl ENTRY, long1, long2
  .type ENTRY, @function
  .type long1, @function
  .type long2, @function
ENTRY:
long1:
long2:
  nop
  nop
  .size ENTRY, . - ENTRY
  nop
  ret
  .size long1, . - long1
  .size long2, . - long2
