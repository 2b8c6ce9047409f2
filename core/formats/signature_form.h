// Recognises a signature that was saved in some form other than its binary one,
// so that an error can explain the mistake.

#ifndef ISOSIGN_CORE_FORMATS_SIGNATURE_FORM_H_
#define ISOSIGN_CORE_FORMATS_SIGNATURE_FORM_H_

#include <string>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/schemes/info.h"

namespace isosign {

// Returns a guess at how `bytes`, which failed to verify, were saved: as text,
// with a trailing newline, or for ECDSA in the P1363 format. Returns an empty
// string if nothing points to a cause. The guess is advice for people, and
// never makes a signature valid.
std::string GuessFormFault(const AlgorithmInfo& algorithm, ByteView bytes);

// Examines bytes that do not decode as a signature of an undeniable algorithm.
// Returns INVALID_ARGUMENT, with the cause, if they may be a genuine signature
// that was saved in another form. Such bytes must not count as disavowed.
absl::Status CheckUndeniableForm(const AlgorithmInfo& algorithm,
                                 ByteView bytes);

}  // namespace isosign

#endif  // ISOSIGN_CORE_FORMATS_SIGNATURE_FORM_H_
