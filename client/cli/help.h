// The text that ends each command's --help.

#ifndef ISOSIGN_CLIENT_CLI_HELP_H_
#define ISOSIGN_CLIENT_CLI_HELP_H_

namespace isosign::cli::help {

inline constexpr char kMain[] = R"(Examples:
  isosign key create release
  isosign sign release app.tar.gz --out app.sig
  isosign verify release app.tar.gz app.sig
  isosign key public release --all --out release.pem
  isosign verify --public-key release.pem app.tar.gz app.sig

Options work before or after the command. A file named - is the standard input
or output. Exit 0: done, valid or proved. Exit 1: invalid or not proved.
Exit 2: no verdict (usage, files, network, permission).)";

inline constexpr char kGlobalFlags[] =
    "`isosign --help` lists --server, --json and the other global options.";

inline constexpr char kAlgorithms[] = R"(Example:
  isosign algorithms --server signer.example.com:50051)";

inline constexpr char kHealth[] = R"(Example:
  isosign health --timeout 2s

Exit 0: serving. Exit 1: not serving. Exit 2: not reached.)";

inline constexpr char kKeyCreate[] = R"(Examples:
  isosign key create release
  isosign key create receipts --algorithm chaum-p256)";

inline constexpr char kKeyList[] = R"(Example:
  isosign key list --json)";

inline constexpr char kKeyShow[] = R"(Example:
  isosign key show release)";

inline constexpr char kKeyRotate[] = R"(Examples:
  isosign key rotate release
  isosign key rotate release --expected-version 3     (safe to retry))";

inline constexpr char kKeyPublic[] = R"(Examples:
  isosign key public release --out release.pem
  isosign key public release --all --out -)";

inline constexpr char kKey[] = R"(Examples:
  isosign key create release
  isosign key rotate release
  isosign key public release --all --out release.pem)";

inline constexpr char kSign[] = R"(Examples:
  isosign sign release app.tar.gz --out app.sig
  tar c src | isosign sign release - --context nightly --out src.sig)";

inline constexpr char kVerify[] = R"(Examples:
  isosign verify release app.tar.gz app.sig                    (by the server)
  isosign verify --public-key release.pem app.tar.gz app.sig   (offline)

Exit 0: valid under any one version. Exit 1: invalid. Exit 2: no verdict.)";

inline constexpr char kConfirm[] = R"(Example:
  isosign confirm receipts order.txt order.sig --public-key receipts.pem

Exit 0: proved for any one version in the PEM file. Exit 1: the signer declined,
its proof was wrong, or the bytes are plainly no signature. Exit 2: no verdict.)";

inline constexpr char kDisavow[] = R"(Example:
  isosign disavow receipts order.txt forged.sig --public-key receipts.pem

Exit 0: proved for every version in the PEM file, or the bytes are plainly no
signature. Exit 1: the signer declined, or its proof was wrong. Exit 2: no
verdict.)";

inline constexpr char kSidh[] = R"(Example, for Alice; Bob does likewise:
  alice="--allow-broken --prime p434 --side alice"
  isosign sidh keygen   $alice --out alice.secret
  isosign sidh public   $alice alice.secret --out alice.public
  isosign sidh validate $alice bob.public
  isosign sidh agree    $alice alice.secret bob.public --out shared

The other two forms take their flag in every step:
  alice="--allow-broken --prime p434 --side alice --compressed"
  alice="--allow-broken --prime p751 --side alice --hybrid"

`validate` exits 0 for a valid key, and 1 with the check that failed. `agree`
validates too, and exits 2 for an invalid key. SIDH is broken: a public key gives
its secret away. Files are raw bytes; plain ones have SIKE's layouts.)";

inline constexpr char kSpeed[] = R"(Examples:
  isosign speed
  isosign speed --allow-broken --algorithm yoo-p751 --backend mulx

Times are CPU time for one operation with the vector lanes full: the least of a
few repeats. X is one X25519 derivation in OpenSSL, timed in the same run.)";

}  // namespace isosign::cli::help

#endif  // ISOSIGN_CLIENT_CLI_HELP_H_
