// The unit in which steps and jobs state what they cost.

#ifndef ISOSIGN_CORE_BATCH_WORK_H_
#define ISOSIGN_CORE_BATCH_WORK_H_

namespace isosign {
struct Prime;
}  // namespace isosign

namespace isosign::batch {

// An estimate in products of Fp². The engine turns it into time with the speed
// that it measures for the prime. A job with no rounds has no prime.
struct Work {
  const Prime* prime = nullptr;
  double products = 0;
};

inline Work operator*(double times, Work work) {
  return {work.prime, times * work.products};
}

// Both are over the same prime, or one has none.
inline Work operator+(Work left, Work right) {
  return {left.prime ? left.prime : right.prime,
          left.products + right.products};
}

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_WORK_H_
