#include "server/rpc/reflection.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "server/async/combine.h"

namespace isosign::server {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
using Request = grpc::reflection::v1alpha::ServerReflectionRequest;
using Response = grpc::reflection::v1alpha::ServerReflectionResponse;

constexpr char kName[] = "grpc.reflection.v1alpha.ServerReflection";

void SetNotFound(Response& response) {
  auto& error = *response.mutable_error_response();
  error.set_error_code(grpc::StatusCode::NOT_FOUND);
  error.set_error_message("the server has no such file, symbol or extension");
}

// Replies with `first` and every file that it imports, each once.
void SetFiles(const FileDescriptor* first, Response& response) {
  if (first == nullptr) return SetNotFound(response);
  std::vector<const FileDescriptor*> files = {first};
  for (size_t i = 0; i < files.size(); ++i) {
    google::protobuf::FileDescriptorProto description;
    files[i]->CopyTo(&description);
    response.mutable_file_descriptor_response()->add_file_descriptor_proto(
        description.SerializeAsString());
    for (int j = 0; j < files[i]->dependency_count(); ++j) {
      const FileDescriptor* import = files[i]->dependency(j);
      if (std::ranges::count(files, import) == 0) files.push_back(import);
    }
  }
}

// The API is proto3, and has no extensions.
Response Answer(const Request& request, const std::set<std::string>& services) {
  const DescriptorPool& pool = *DescriptorPool::generated_pool();
  Response response;
  response.set_valid_host(request.host());
  *response.mutable_original_request() = request;
  if (request.has_list_services()) {
    for (const std::string& name : services) {
      response.mutable_list_services_response()->add_service()->set_name(name);
    }
  } else if (request.has_file_by_filename()) {
    SetFiles(pool.FindFileByName(request.file_by_filename()), response);
  } else if (request.has_file_containing_symbol()) {
    SetFiles(pool.FindFileContainingSymbol(request.file_containing_symbol()),
             response);
  } else if (const std::string& type = request.all_extension_numbers_of_type();
             pool.FindMessageTypeByName(type) != nullptr) {
    response.mutable_all_extension_numbers_response()->set_base_type_name(type);
  } else {
    SetNotFound(response);
  }
  return response;
}

class ReflectionStream final : public Stream {
 public:
  ReflectionStream(const std::set<std::string>& services,
                   const Transport& transport, Context& context)
      : Stream(transport, context), services_(services) {
    Run(AnswerAll());
  }

 private:
  Async<Done> AnswerAll() {
    while (true) {
      const Caught read = co_await Catch(Read());
      if (absl::IsOutOfRange(read.status)) co_return Done();
      ISOSIGN_CO_RETURN_IF_ERROR(read.status);
      co_await AnswerOne();
    }
  }

  // Only the bytes of the reply are held while the client takes it.
  Async<Done> AnswerOne() {
    Request request;
    const absl::Status parsed = Parse(request).status();
    if (!parsed.ok()) return Ready<Done>(parsed);
    return Write(Answer(request, services_));
  }

  const std::set<std::string>& services_;
};

}  // namespace

std::unique_ptr<RawService> MakeReflectionService(
    std::set<std::string> services, const Transport& transport) {
  services.insert(kName);
  auto service = std::make_unique<RawService>(kName);
  service->Add("ServerReflectionInfo",
               [services = std::move(services), &transport](Context& context) {
                 return new ReflectionStream(services, transport, context);
               });
  return service;
}

}  // namespace isosign::server
