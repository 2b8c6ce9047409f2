// Declares SQIsign 3.0, the isogeny candidate in NIST's third round of
// additional signatures. It is experimental. docs/specifications/sqisign.md is
// the specification.
//
// In this folder, "the reference" is the SQIsign team's implementation. A
// signature is in the reference's encoding, with no header, and signs the
// message itself. A public key is our header followed by the reference's
// encoding.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_SQISIGN_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_SQISIGN_H_

#include "core/schemes/algorithm.h"

namespace isosign {

// These return the algorithms for NIST's levels I, III and V. They live as long
// as the process.
const Algorithm& SqisignP324();
const Algorithm& SqisignP500();
const Algorithm& SqisignP664();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_SQISIGN_H_
