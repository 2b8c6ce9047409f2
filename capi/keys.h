// Defines what the C interface's key handle holds.

#ifndef ISOSIGN_CAPI_KEYS_H_
#define ISOSIGN_CAPI_KEYS_H_

#include <string>
#include <vector>

#include "isosign/isosign.h"
#include "isosign/keys.h"

struct isosign_public_key {
  isosign::api::PublicKey key;
  std::string pem;
  // These describe `key` in the C types, and point into it.
  isosign_algorithm algorithm;
  std::vector<isosign_key_version> versions;
};

#endif  // ISOSIGN_CAPI_KEYS_H_
