// Any bytes as the request of any unary RPC. None is the server's fault.

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <future>

#include "common/grpc_workarounds/protobuf_silencer.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/served.h"

namespace isosign::testing {
namespace {

using google::protobuf::MethodDescriptor;

std::vector<const MethodDescriptor*> Methods() {
  std::vector<const MethodDescriptor*> methods;
  for (const auto* message :
       {v1::SignRequest::descriptor(), v1::Key::descriptor(),
        v1::BackupPage::descriptor()}) {
    const auto* service = message->file()->service(0);
    for (int i = 0; i < service->method_count(); ++i) {
      if (!service->method(i)->client_streaming())
        methods.push_back(service->method(i));
    }
  }
  return methods;
}

}  // namespace

// Most requests start with a key's name and a version, so these suit them all.
std::vector<Bytes> Seeds() {
  std::vector<std::string> requests;
  v1::BatchSignRequest signs;
  v1::BatchVerifyRequest verifies;
  for (const char* name : {"ed25519", "ecdsa-p256", "chaum-p256"}) {
    v1::SignRequest& sign = *signs.add_requests();
    sign.set_key_name(name);
    sign.set_key_version(1);
    sign.set_message("signed");
    v1::VerifyRequest& verify = *verifies.add_requests();
    verify.set_key_name(name);
    verify.set_message("signed");
    verify.set_signature(Served::Get().Sign(name).signature());
    requests.insert(requests.end(),
                    {sign.SerializeAsString(), verify.SerializeAsString()});
    v1::GetPublicKeyRequest get;
    get.set_key_name(name);
    verify.set_public_key(
        Served::Get().client->GetPublicKey(get)->public_keys(0).public_key());
    requests.push_back(verify.SerializeAsString());
  }
  requests.insert(requests.end(),
                  {signs.SerializeAsString(), verifies.SerializeAsString()});
  std::vector<Bytes> seeds;
  for (size_t tag = 0; tag < Methods().size(); ++tag) {
    for (const std::string& request : requests)
      seeds.push_back(Tagged(tag, AsBytes(request)));
  }
  return seeds;
}

void Check(ByteView input) {
  const ProtobufSilencer quiet;
  static const std::vector<const MethodDescriptor*> methods = Methods();
  static grpc::GenericStub stub(grpc::CreateChannel(
      Served::Get().server.address(), grpc::InsecureChannelCredentials()));
  const MethodDescriptor& method = *methods[input[0] % methods.size()];
  const grpc::Slice bytes(input.data() + 1, input.size() - 1);
  const grpc::ByteBuffer request(&bytes, 1);
  grpc::ByteBuffer reply;
  grpc::ClientContext context;
  // An isogeny signature takes many seconds under the sanitizers.
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::milliseconds(200));
  const auto ended = std::make_shared<std::promise<grpc::Status>>();
  stub.UnaryCall(
      &context, "/" + method.service()->full_name() + "/" + method.name(), {},
      &request, &reply,
      [ended](const grpc::Status& status) { ended->set_value(status); });
  const absl::Status status =
      Served::Get().client->Explain(ended->get_future().get());
  if (status.ok() || IsTheCallersFault(status)) return;
  if (absl::IsDeadlineExceeded(status) || absl::IsResourceExhausted(status))
    return;
  // It logs why.
  absl::StatusOr<bool>(status).value();
}

}  // namespace isosign::testing
