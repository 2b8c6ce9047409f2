#include "core/schemes/sqisign/start_basis.h"

#include <algorithm>
#include <string_view>

#include "core/base/check.h"
#include "core/field/theta_primes.h"

namespace isosign::sqisign {
namespace {

// The real and the imaginary parts of x(P0), x(Q0) and x(P0 - Q0). They are
// parameters of the scheme, as the SQIsign team published them.
struct Published {
  const Prime* prime;
  std::string_view hex[6];
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the numbers span lines.
constexpr Published kPublished[] = {
    {&kP324,
     {
         "2f5794ac8c12fd0aa9eecce1ef59c845e644efb1d83bfe12d9d1144badb77c74"
         "f532d79d7af17bc4d3",
         "1f5213ad2a961e68b62dd1e7a52f8a3773a68fca0fd2de384700119ccad18f95"
         "397269898753ba602e",
         "17ff26f770aaa7aa48966aedb5ef8c28b0849e0672ca488a3484a008019f4bf1"
         "1279512257b1a6385b",
         "1da20dc6de567fd2bf17e29fa4a4c8a42bef024ed5030c5fac90d216a6222892"
         "6fcbee6d95945b36bb",
         "275c77d2683d4be786ffc592d13cc1598380dff1ea4c43a970566b6c0cc71baa"
         "89ed7b974c9fcbe0e6",
         "8bb9f6ef00d5a29d48266c7948f50f1d4ad6a02848ff466134678bc02ad9aedb"
         "b6514fbc5bef7a427",
     }},
    {&kP500,
     {
         "9fafe5085fcb1f13d5e487f010c8026abe233871b01f4a3587f06737f9bc686b"
         "a009922e2d459ec8f149c4c4083604e7842a612b6fdf8180025cdeb187b4c0",
         "c42a516ef3cf80d3e2e7a2d88faba1e46785ddce14f150ff4d204a43d47ad8d0"
         "1940b2eba9aaac28b7198e48ed9281128f5782cdd197f48cddfbffe867063d",
         "bce91be61859cd3ddcd3f8408657d1d43c6f2764437e66e96371e74bc4b725f0"
         "cb99b58b09a91e872afcebb4608219f68aa3572c70ef5e6e654099bfc8aa09",
         "a48c9987de3810adbf0813505a561e134f31d64466875f90e21dd7c6b44eb81b"
         "ed0e58d70ebd39fd9443a7523049993bd75145d72ec8f52be58b7086fffbe8",
         "2a3165c5061348beca06a8b4316633e6fb8f64fc96a2354b8fa271a9f539a4d3"
         "36ee88c0e0a5a22de6eb125da3ddc872cc0a91a5277c7aaf98ffc3d75e2d34",
         "b27e86c1eff34ce8995a3b707f152e907a662ffec7e5df6ff23b36ef3329fb1e"
         "bd12f2b2bf3459806f7905d73a8287e41c04b3936734761950daca2d3b3b4f",
     }},
    {&kP664,
     {
         "b66b93a890673a0d7e33340c53b6b986c1bbb905054419c400e5458a8655c166"
         "345abc1e4d70516e0dfcd03f7cbca2a87da6ef003f9301aa1e3a662f2db25e00"
         "f57345faa348b8c78d403891c85677b4b8d62ce",
         "900d04c251411f3be86fc8bc618b7d4caefb2a31c23b1cd9f86fcfb8cb114bf6"
         "fe9e19bca9fdd6e150b8fcca7eb7c7b71dceea11abff9da7dbab00e5d6e1dbe6"
         "b449796c96b4f2f5a5bf4e3cb04973bc3fdb8c9",
         "f4f3311a4df85d112f2ec580f3f677f1d80c2105cf9e7dea9f8b06d3b412aa14"
         "a0e1d1ae2dbf8b5d8fca950f0d355fa25cd98e4e14d58df00ada18c8453d4570"
         "2ad7b8188d55a8df97c0dc87782f17e9e99452c",
         "2b3e8126b1983e58e41e2ed4ef551b7f4617364b1c3f04f072d50e9d77e5ae2e"
         "cedf5d924fe21e881a085764064bc175daa0308f13d6a1b760378c23aa4c912f"
         "e365ce0d5673b4edf297440304f2c1415d2b502",
         "b7a63f245737a562b92dffd7dfbb01b2b26578a58c10599d2a038a3c1368d621"
         "a7a5a5114c1336c36fae4544fcc60c309f3aa7bd5ba91243c2867d9cc148d149"
         "cc30875f7135401845fdf094f0c56fbcaa884df",
         "8ea5a35b9423ca6607d04834431cb960256b15f473eacd2d1e116c8df428f29d"
         "e9fbdb889dfbf41b4c8b8c88c5b79e2fa036ef0cc6ace710007ad97ea4970955"
         "0e421ce5e15173570f007d672b77b1d4f027568",
     }},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

Integer FromHex(std::string_view hex) {
  Integer value;
  for (const char digit : hex) {
    value = value * 16 + std::string_view("0123456789abcdef").find(digit);
  }
  return value;
}

}  // namespace

StoredBasis PublishedBasis(const Prime& prime) {
  const auto* found = std::ranges::find(kPublished, &prime, &Published::prime);
  ISOSIGN_CHECK(found != std::end(kPublished));
  const auto element = [&](int index) {
    return Element{FromHex(found->hex[2 * index]),
                   FromHex(found->hex[2 * index + 1])};
  };
  return {element(0), element(1), element(2)};
}

}  // namespace isosign::sqisign
