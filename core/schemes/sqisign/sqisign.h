// SQIsign 3.0, the isogeny candidate in NIST's third round of additional
// signatures. It is experimental. docs/specifications/sqisign.md is the
// specification.
//
// A signature is the reference's bytes over the raw message, with no header. A
// public key is the reference's bytes behind our header.

#ifndef ISOSIGN_CORE_SCHEMES_SQISIGN_SQISIGN_H_
#define ISOSIGN_CORE_SCHEMES_SQISIGN_SQISIGN_H_

#include "core/schemes/algorithm.h"

namespace isosign {

// NIST's levels I, III and V. They live as long as the process.
const Algorithm& SqisignP324();
const Algorithm& SqisignP500();
const Algorithm& SqisignP664();

}  // namespace isosign

#endif  // ISOSIGN_CORE_SCHEMES_SQISIGN_SQISIGN_H_
