# Build from the top of the checkout: `make image`, or
#   docker build --file docker/Dockerfile --tag raypost .
ARG BASE=docker.io/library/debian:12-slim

FROM $BASE AS build
WORKDIR /src
# The tools come first, so that a change to the source finds their layer cached.
COPY Makefile ./
COPY .ci/install-packages .ci/
COPY server/rules.mk server/
COPY core/rules.mk core/
COPY core/libraries/rules.mk core/libraries/
RUN .ci/install-packages make dpkg-dev && make setup
COPY . .
RUN make deb

FROM $BASE
LABEL org.opencontainers.image.title="raypost" \
      org.opencontainers.image.description="Ray-traces scenes and 3D models into PNG pictures"
COPY --from=build /src/build/raypost_*.deb /tmp/
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends /tmp/raypost_*.deb \
    && apt-get clean \
    && rm -rf /tmp/raypost_*.deb /var/lib/apt/lists/*

# A number, so that Kubernetes can tell that it isn't root.
USER 65532:65532
WORKDIR /data
# On this address the server starts only with RAYPOST_TOKEN or --allow-anonymous.
ENV RAYPOST_HOST=0.0.0.0
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=6s --start-period=5s CMD ["raypost", "health"]
ENTRYPOINT ["raypost"]
CMD ["serve"]
