# The binary and the C runtime: no shell, no package manager, and no root user.
FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p unstick

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/target/release/unstick /unstick
COPY LICENSE /LICENSE
# A number, so that the kubelet can check runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["/unstick"]
CMD ["watch"]
