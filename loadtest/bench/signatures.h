// Benchmarks of whole signatures.

#ifndef ISOSIGN_LOADTEST_BENCH_SIGNATURES_H_
#define ISOSIGN_LOADTEST_BENCH_SIGNATURES_H_

namespace isosign {

// Registers ALGORITHM/BACKEND/sign and /verify for every signature that has
// rounds, with one worker. Times are the CPU time of the whole process.
void RegisterSignatures();

}  // namespace isosign

#endif  // ISOSIGN_LOADTEST_BENCH_SIGNATURES_H_
