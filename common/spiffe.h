// The rules of SPIFFE's standards for an ID and for a leaf X509-SVID. They are
// used only for warnings: a certificate that breaks them is still accepted.

#ifndef ISOSIGN_COMMON_SPIFFE_H_
#define ISOSIGN_COMMON_SPIFFE_H_

#include <openssl/x509.h>

#include <string>

namespace isosign {

// Whether `uri` has the scheme "spiffe", in any letter case.
bool IsSpiffeId(const std::string& uri);

// Says which rule the ID of a workload breaks. Empty if it breaks none.
std::string FindSpiffeIdFault(const std::string& id);

// Says which rule a peer's own certificate breaks, and quotes its ID. Empty if
// it breaks none, or has no SPIFFE ID.
std::string FindSvidFault(X509* leaf);

}  // namespace isosign

#endif  // ISOSIGN_COMMON_SPIFFE_H_
