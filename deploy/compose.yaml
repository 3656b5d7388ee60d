# Galley on PostgreSQL and Redis. Put POSTGRES_PASSWORD and your GALLEY_ settings in .env, beside this file.
name: galley

x-galley: &galley
  build: ..
  env_file: .env
  environment:
    GALLEY_BASE_URL: ${GALLEY_BASE_URL:-http://127.0.0.1:8000}
    GALLEY_SECRET_KEY: ${GALLEY_SECRET_KEY:?Make one with openssl rand -hex 32}
    GALLEY_DATABASE_URL: postgresql://galley:${POSTGRES_PASSWORD}@postgres/galley
    GALLEY_BROKER_URL: redis://redis/0
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_started }

services:
  migrate:
    <<: *galley
    command: migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *galley
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *galley
    command: worker
    stop_grace_period: 90s

  beat:
    <<: *galley
    command: beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: galley
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Make one with openssl rand -hex 32}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, galley]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing worth keeping

volumes:
  postgres:
