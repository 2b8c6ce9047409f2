// Benchmarks SQIsign through the engine with its lanes full, for honest and
// hostile input.

#ifndef ISOSIGN_LOADTEST_BENCH_SQISIGN_H_
#define ISOSIGN_LOADTEST_BENCH_SQISIGN_H_

namespace isosign {

void RegisterSqisign();

}  // namespace isosign

#endif  // ISOSIGN_LOADTEST_BENCH_SQISIGN_H_
