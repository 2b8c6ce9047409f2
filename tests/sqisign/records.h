// The official known answers of SQIsign 3.0, read from the folder that
// ISOSIGN_VECTORS names.

#ifndef ISOSIGN_TESTS_SQISIGN_RECORDS_H_
#define ISOSIGN_TESTS_SQISIGN_RECORDS_H_

#include <map>
#include <string>
#include <vector>

#include "core/base/secret.h"
#include "core/field/element.h"
#include "core/schemes/sqisign/parameters.h"

namespace isosign::testing {

struct Record {
  Bytes message;
  Bytes public_key;
  Bytes secret_key;
  Bytes signature;
  // What NIST's generator gives KeyGen and Sign for the record's seed.
  Secret key_seed;
  Secret sign_seed;
};

// Whether ISOSIGN_VECTORS is set. The rest of this file needs that.
bool HaveVectors();

std::vector<Record> ReadRecords(const sqisign::Parameters& parameters);

// The lines "name = 0x…" under one heading of a file in the folder sqisign.
class NamedValues {
 public:
  NamedValues(const std::string& file, const std::string& heading);

  Integer Number(const std::string& name) const;
  // From the lines for name.re and name.im.
  Element InField(const std::string& name) const {
    return {Number(name + ".re"), Number(name + ".im")};
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace isosign::testing

#endif  // ISOSIGN_TESTS_SQISIGN_RECORDS_H_
