# The image holds Throng and no world: mount one at /world.
#
# From a checkout:  docker build -f deploy/Dockerfile -t throng .
# From an archive:  docker build -f deploy/Dockerfile -t throng --build-context release=. .

FROM docker.io/library/node:24-trixie-slim AS node

FROM docker.io/library/rust:1.95-trixie AS build
COPY --from=node /usr/local/ /usr/local/
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    scripts/release /archive \
    && mkdir /release \
    && tar -xf /archive/*.tar.gz --strip-components=1 -C /release

FROM scratch AS release
COPY --from=build /release/ /

FROM docker.io/library/debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libstdc++6 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin throng \
    && install -d -o throng -g throng -m 700 /data
COPY --from=release /throng /usr/local/bin/
COPY --from=release /LICENSE-APACHE /LICENSE-MIT /THIRD-PARTY-NOTICES.txt /usr/share/doc/throng/
USER 10001:10001
VOLUME /data
EXPOSE 7777/tcp 7777/udp

# Change it with --listen or --tls-cert. No certificate covers this address, hence --insecure.
ENV HEALTH_URL=http://127.0.0.1:7777/healthz
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --show-error --insecure --noproxy '*' "$HEALTH_URL"

ENTRYPOINT ["throng"]
CMD ["run", "/world", "--data", "/data", "--listen", "0.0.0.0:7777"]
