# One static binary, and no shell, libraries or root user.
FROM docker.io/library/rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p unstick

FROM scratch
COPY --from=build /src/target/release/unstick /unstick
COPY LICENSE /LICENSE
USER 65532:65532
ENTRYPOINT ["/unstick"]
CMD ["watch"]
