version: v1
lint:
  use:
    - STANDARD
  ignore:
    - grpc  # Its names are gRPC's.
breaking:
  use:
    - FILE
