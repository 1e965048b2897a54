# Set POSTGRES_PASSWORD and ASKNEXT_ADMIN_KEY, in the environment or in .env, then:
#   docker compose up --build --scale worker=2
x-database: &database
  ASKNEXT_DATABASE_URL: postgresql://asknext@postgres/asknext
  # Apart from the URL, so that it needs no escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}

x-asknext: &asknext
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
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
      # Over TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, asknext]
      interval: 2s
      retries: 30

  migrate:
    <<: *asknext
    command: [migrate]
    environment: *database
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *asknext
    command: [serve, --no-worker]
    environment:
      <<: *database
      ASKNEXT_ADMIN_KEY: ${ASKNEXT_ADMIN_KEY:?set it to a long random string}
      ASKNEXT_WORKERS: ${ASKNEXT_WORKERS:-}
    ports:
      - 127.0.0.1:${ASKNEXT_PORT:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, os
          api = http.client.HTTPConnection("127.0.0.1", os.environ["ASKNEXT_PORT"])
          api.request("GET", "/readyz")
          raise SystemExit(api.getresponse().status != 200)
      interval: 10s
      # Long enough to compile the kernels, if the image was built on another kind of CPU.
      start_period: 180s

  worker:
    <<: *asknext
    command: [worker]
    environment:
      <<: *database
      ASKNEXT_HEARTBEAT_FILE: /tmp/heartbeat
      ASKNEXT_JOB_MEMORY: ${ASKNEXT_JOB_MEMORY:-}
      ASKNEXT_CASE_RETENTION_DAYS: ${ASKNEXT_CASE_RETENTION_DAYS:-}
    healthcheck:
      test: [CMD-SHELL, 'find "$$ASKNEXT_HEARTBEAT_FILE" -mmin -1 | grep -q .']
      interval: 10s
      start_period: 180s

volumes:
  postgres:
