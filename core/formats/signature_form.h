// Recognises a signature that was saved in another form than its binary one.

#ifndef ISOSIGN_CORE_FORMATS_SIGNATURE_FORM_H_
#define ISOSIGN_CORE_FORMATS_SIGNATURE_FORM_H_

#include <string>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign {

// Says how `bytes`, which failed as a signature, were probably saved: as text,
// with a newline, or for ECDSA as r and s. Empty if nothing points to a cause.
// It is advice for people, and never makes a signature valid.
std::string GuessFormFault(const AlgorithmInfo& algorithm, ByteView bytes);

// For bytes that do not decode as a signature of an undeniable algorithm.
// INVALID_ARGUMENT, with the cause, if they may be a genuine signature that was
// saved in another form. Such bytes must not count as disavowed.
absl::Status CheckUndeniableForm(const AlgorithmInfo& algorithm,
                                 ByteView bytes);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_SIGNATURE_FORM_H_
