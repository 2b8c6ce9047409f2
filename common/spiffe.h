// Checks SPIFFE's rules for an ID and for a leaf X509-SVID. They are used only
// for warnings: a certificate that breaks them is still accepted.

#ifndef ISOSIGN_COMMON_SPIFFE_H_
#define ISOSIGN_COMMON_SPIFFE_H_

#include <openssl/x509.h>

#include <string>

namespace isosign {

// Returns whether `uri` has the scheme "spiffe", in any letter case.
bool IsSpiffeId(const std::string& uri);

// Returns the rule that the ID of a workload breaks, or an empty string.
std::string FindSpiffeIdFault(const std::string& id);

// Returns the rule that a peer's own certificate breaks, and quotes its ID. The
// result is empty if it breaks none, or has no SPIFFE ID.
std::string FindSvidFault(X509* leaf);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_SPIFFE_H_
