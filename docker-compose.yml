# Set POSTGRES_PASSWORD and ASKNEXT_ADMIN_KEY, in the environment or in .env, then:
#   docker compose up --build
x-asknext: &asknext
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment: &database
    ASKNEXT_DATABASE_URL: postgresql://asknext@postgres/asknext
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: asknext
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, asknext]
      interval: 2s
      retries: 30

  migrate:
    <<: *asknext
    command: [migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *asknext
    command: [serve, --no-worker, --example]
    environment:
      <<: *database
      ASKNEXT_ADMIN_KEY: ${ASKNEXT_ADMIN_KEY:?set it to a long random string}
    ports:
      - 127.0.0.1:${ASKNEXT_PORT:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/readyz")
      interval: 10s
      start_period: 120s

  worker:
    <<: *asknext
    command: [worker]

volumes:
  postgres:
