// Provides the list of algorithms for code that only verifies.

#ifndef ISOSIGN_CORE_SCHEMES_VERIFIERS_H_
#define ISOSIGN_CORE_SCHEMES_VERIFIERS_H_

#include "core/schemes/algorithm_list.h"

namespace isosign {

// Returns every algorithm, but SQIsign's can only verify. So a program that
// uses only this list links none of SQIsign's signer, with its integers and
// quaternions. The signers of the other schemes are small, and share their
// steps with the verifiers.
const AlgorithmList& VerifyingAlgorithms();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_VERIFIERS_H_
