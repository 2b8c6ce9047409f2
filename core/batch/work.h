// Defines Work, in which steps and jobs state their cost.

#ifndef ISOSIGN_CORE_BATCH_WORK_H_
#define ISOSIGN_CORE_BATCH_WORK_H_

namespace isosign {
struct Prime;
}  // namespace isosign

namespace isosign::batch {

// An estimate of cost, as counts of multiplications. The engine converts it to
// time with the speeds that it measures.
struct Work {
  // The prime of the field. It is null for a job that has no rounds.
  const Prime* prime = nullptr;
  // The number of products in Fp², which vector lanes make cheaper.
  double products = 0;
  // The amount of scalar work, which takes the same time on every backend. Its
  // unit is a product of two 64-bit words within a long multiplication.
  double word_products = 0;
};

inline Work operator*(double times, Work work) {
  return {work.prime, times * work.products, times * work.word_products};
}

// Adds two costs. They must have the same prime, unless one has none.
inline Work operator+(Work left, Work right) {
  return {left.prime ? left.prime : right.prime, left.products + right.products,
          left.word_products + right.word_products};
}

}  // namespace isosign::batch

#endif  // ISOSIGN_CORE_BATCH_WORK_H_
