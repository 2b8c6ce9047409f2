// Implements ChangedRegisters and the planted faults of abi_test.cc.
//
// ChangedRegisters(routine, arguments) puts a different known value in each
// callee-saved register, and calls the routine with arguments[0..3]. It returns
// a mask with a bit for each register that has changed, in the order of SAVED.
// A routine that moves the stack pointer crashes it.
//
// kClobberingRoutines has one routine for each of those registers, in the same
// order, which overwrites that register.

#if defined(__x86_64__)

#define SAVED rbx, rbp, r12, r13, r14, r15
#define SAVED_REVERSED r15, r14, r13, r12, rbp, rbx
// Register i holds MARK + i, which a 32-bit write could not leave.
#define MARK -0x5a5a5a5a

  .intel_syntax noprefix
  .text
  .globl ChangedRegisters
  .type ChangedRegisters, %function
ChangedRegisters:
  .set index, 0
  .irp register, SAVED
    push \register
    mov \register, MARK + index
    .set index, index + 1
  .endr
  sub rsp, 8  // Aligns the stack to 16 bytes.
  mov rax, rdi
  mov rdi, [rsi]
  mov rdx, [rsi + 16]
  mov rcx, [rsi + 24]
  mov rsi, [rsi + 8]
  call rax
  add rsp, 8
  xor eax, eax
  .irp register, SAVED_REVERSED
    .set index, index - 1
    cmp \register, MARK + index
    setne cl
    add eax, eax
    or al, cl
    pop \register
  .endr
  ret

  .irp register, SAVED
.Lclobber_\register:
    mov \register, 0
    ret
  .endr

#elif defined(__aarch64__)

// Only the low halves of v8 to v15 are callee-saved, and those are d8 to d15.
#define SAVED_WORDS x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29
#define SAVED_VECTORS d8, d9, d10, d11, d12, d13, d14, d15
#define SAVED SAVED_WORDS, SAVED_VECTORS
// Room for those 19 registers and the link register.
#define FRAME 160

// Loads the known value of register number `index`.
  .macro load_mark to
    movn \to, #(0x5a00 + index)
  .endm

// Sets bit `index` of x0 unless `value` is that register's known value.
  .macro compare_mark value
    load_mark x9
    cmp \value, x9
    cset x9, ne
    orr x0, x0, x9, lsl #index
  .endm

  .text
  .p2align 2
  .globl ChangedRegisters
  .type ChangedRegisters, %function
ChangedRegisters:
  sub sp, sp, #FRAME
  .set index, 0
  .irp register, SAVED, x30
    str \register, [sp, #(8 * index)]
    .set index, index + 1
  .endr
  .set index, 0
  .irp register, SAVED_WORDS
    load_mark \register
    .set index, index + 1
  .endr
  .irp register, SAVED_VECTORS
    load_mark x9
    fmov \register, x9
    .set index, index + 1
  .endr
  mov x9, x0
  ldp x2, x3, [x1, #16]
  ldp x0, x1, [x1]
  blr x9
  mov x0, #0
  .set index, 0
  .irp register, SAVED_WORDS
    compare_mark \register
    .set index, index + 1
  .endr
  .irp register, SAVED_VECTORS
    fmov x10, \register
    compare_mark x10
    .set index, index + 1
  .endr
  .set index, 0
  .irp register, SAVED, x30
    ldr \register, [sp, #(8 * index)]
    .set index, index + 1
  .endr
  add sp, sp, #FRAME
  ret

  .irp register, SAVED_WORDS
.Lclobber_\register:
    mov \register, #0
    ret
  .endr
  .irp register, SAVED_VECTORS
.Lclobber_\register:
    fmov \register, xzr
    ret
  .endr

#endif

  .section .data.rel.ro, "aw"
  .p2align 3
  .globl kClobberingRoutines
kClobberingRoutines:
  .irp register, SAVED
    .quad .Lclobber_\register
  .endr

  .section .note.GNU-stack, "", %progbits
