version: v1
lint:
  use:
    - DEFAULT
  ignore:
    - grpc  # Its names are gRPC's.
breaking:
  use:
    - FILE
