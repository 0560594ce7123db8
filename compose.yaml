# Headword on PostgreSQL and Redis. docs/deployment.md says what to put in .env and in front of port 8000.
x-headword: &headword
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgresql://headword:${POSTGRES_PASSWORD:?set it in .env}@postgresql/headword
    REDIS_URL: redis://redis/0
    HEADWORD_SECRET_KEY: ${HEADWORD_SECRET_KEY:?set it in .env}
    HEADWORD_URL: ${HEADWORD_URL:-}
  depends_on:
    postgresql: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *headword
    command: web --host 0.0.0.0 --processes 2
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
  worker:
    <<: *headword
    command: worker --queue default --concurrency 2
  trainer:
    <<: *headword
    command: worker --queue training
  scheduler:
    <<: *headword
    command: scheduler
  postgresql:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: headword
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, headword]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  database:
