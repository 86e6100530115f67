# A cluster on one host: two sims, two gateways, PostgreSQL and NATS. It needs the image that the
# Dockerfile builds, and reads its variables from a file named .env in this folder.
name: throng

x-node: &node
  image: throng
  pull_policy: never
  environment: &environment
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a password for the database}
    THRONG_STUDIO_KEY: ${THRONG_STUDIO_KEY:?choose a key of 16 or more letters and digits}
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }
  restart: unless-stopped
  # A node tries for 30 s to hand on or save what it has.
  stop_grace_period: 45s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-world: &world
  type: bind
  source: ${WORLD:?give the path of the folder of a world}
  target: /world
  read_only: true
  bind: { create_host_path: false }

services:
  sim-1:
    <<: *node
    command: &sim >-
      run /world --data /data --role sim --listen 0.0.0.0:7777
      --cluster nats://nats:4222 --store postgres://throng@postgres:5432/throng
    volumes: [*world, "sim-1:/data"]

  sim-2:
    <<: *node
    command: *sim
    volumes: [*world, "sim-2:/data"]

  # A gateway tells clients its own UDP port, so it must be published under the same number.
  gateway-1:
    <<: *node
    command: >-
      run /world --data /data --role gateway --listen 0.0.0.0:7777
      --advertise http://${PUBLIC_HOST:-localhost}:7777
      --cluster nats://nats:4222 --store postgres://throng@postgres:5432/throng
    ports: ["7777:7777/tcp", "7777:7777/udp"]
    volumes: [*world, "gateway-1:/data"]

  gateway-2:
    <<: *node
    command: >-
      run /world --data /data --role gateway --listen 0.0.0.0:7778
      --advertise http://${PUBLIC_HOST:-localhost}:7778
      --cluster nats://nats:4222 --store postgres://throng@postgres:5432/throng
    environment:
      <<: *environment
      HEALTH_URL: http://127.0.0.1:7778/healthz
    ports: ["7778:7778/tcp", "7778:7778/udp"]
    volumes: [*world, "gateway-2:/data"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: throng
      POSTGRES_PASSWORD: *password
    healthcheck:
      # By TCP, as the server that first sets the database up listens only on a Unix socket.
      test: pg_isready --host 127.0.0.1 --username throng
      interval: 2s
      start_period: 60s
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]

  # It asks for no login, so publish none of its ports.
  nats:
    image: nats:2.12-alpine
    command: --port 4222 --http_port 8222
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:8222/healthz
      interval: 2s
      start_period: 10s
    restart: unless-stopped

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - prometheus:/prometheus

volumes:
  sim-1:
  sim-2:
  gateway-1:
  gateway-2:
  postgres:
  prometheus:
