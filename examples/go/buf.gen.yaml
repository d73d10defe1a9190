version: v2
inputs:
  - directory: ../../proto
managed:
  enabled: true
  override:
    # Puts the generated package inside this module.
    - file_option: go_package_prefix
      value: example/bot/gen
# `go tool` would ignore the build flags in GOFLAGS, and compile their packages a second time.
plugins:
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go]
    out: gen
    opt: paths=source_relative
  - local: [go, run, google.golang.org/grpc/cmd/protoc-gen-go-grpc]
    out: gen
    opt: paths=source_relative
