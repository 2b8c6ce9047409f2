// Measures the throughput of the multiplying instructions, from which the
// floors of docs/reference/performance.md follow.

#ifndef ISOSIGN_LOADTEST_BENCH_INSTRUCTIONS_H_
#define ISOSIGN_LOADTEST_BENCH_INSTRUCTIONS_H_

namespace isosign {

// Registers "instructions/mulx" and "instructions/ifma", where the CPU has
// them. An iteration is 1,000 instructions, none of which waits for another.
void RegisterInstructions();

}  // namespace isosign

#endif  // ISOSIGN_LOADTEST_BENCH_INSTRUCTIONS_H_
