# Settings go in .env, beside this file. docs/how-to/put-a-site-on-a-server.md is the guide.
# There, put single quotes around a value that holds a $, or Compose cuts it.
name: bakeoff

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-bakeoff: &bakeoff
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 45s
  # Passes on every setting in .env, those of mail and of sign-in providers among them.
  env_file: .env
  environment:
    BAKEOFF_DATA_DIR: /data
    DATABASE_URL: ${DATABASE_URL:-postgres://bakeoff@postgres:5432/bakeoff}
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${PGPASSWORD:-${POSTGRES_PASSWORD:-}}
    REDIS_URL: ${REDIS_URL:-redis://redis:6379/0}
  volumes: ["data:/data"]
  depends_on:
    postgres: {condition: service_healthy}
    # The site works without Redis, so a sick one must not keep it from starting.
    redis: {condition: service_started}

services:
  web:
    <<: *bakeoff
    command: [bakeoff, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${BAKEOFF_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get("http://127.0.0.1:8000/healthz", trust_env=False).raise_for_status()
      interval: 15s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *bakeoff
    command: [bakeoff, worker]
    healthcheck: &worker-check
      test: [CMD, bakeoff, worker, --check]
      interval: 60s
      timeout: 20s
      start_period: 60s

  # Runs organizers' scoring programs, if .env has COMPOSE_PROFILES=programs. See docs/sandbox.md.
  programs:
    <<: *bakeoff
    profiles: [programs]
    command: [bakeoff, worker, --queue, programs]
    # Docker's own profiles forbid the namespaces that the sandbox is made of.
    security_opt: ["no-new-privileges:true", "seccomp=unconfined", "apparmor=unconfined"]
    volumes: ["data:/data", "environments:/data/environments"]
    healthcheck: *worker-check

  postgres:
    <<: *service
    image: postgres:17-alpine
    shm_size: 256mb
    environment:
      POSTGRES_USER: bakeoff
      POSTGRES_DB: bakeoff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which stays shut while the image is still creating the database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bakeoff, --dbname, bakeoff]
      interval: 5s
      timeout: 5s
      start_period: 60s

  redis:
    <<: *service
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes"]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 15s
      timeout: 5s

volumes:
  data:
  environments:
  postgres:
  redis:
