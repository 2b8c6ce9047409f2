// The unit in which steps and jobs state what they cost.

#ifndef ISOSIGN_CORE_BATCH_WORK_H_
#define ISOSIGN_CORE_BATCH_WORK_H_

namespace isosign {
struct Prime;
}  // namespace isosign

namespace isosign::batch {

// An estimate, which the engine turns into time with the speeds that it
// measures. A job with no rounds has no prime.
struct Work {
  const Prime* prime = nullptr;
  // Products in Fp², which vector lanes make cheaper.
  double products = 0;
  // Scalar work, which takes the same time on every backend. Its unit is a
  // product of two 64-bit words within a long multiplication.
  double word_products = 0;
};

inline Work operator*(double times, Work work) {
  return {work.prime, times * work.products, times * work.word_products};
}

// Both are over the same prime, or one has none.
inline Work operator+(Work left, Work right) {
  return {left.prime ? left.prime : right.prime, left.products + right.products,
          left.word_products + right.word_products};
}

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_WORK_H_
