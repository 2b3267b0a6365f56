name: readassist

x-site: &site
  image: readassist
  pull_policy: never
  env_file: .env
  environment:
    READASSIST_URL: ${READASSIST_URL:?set it in .env}
    READASSIST_SECRET_KEY: ${READASSIST_SECRET_KEY:?set it in .env}
    READASSIST_LOG: json
    DATABASE_URL: postgresql://readassist:${POSTGRES_PASSWORD:?set it in .env}@postgres/readassist
    BROKER_URL: redis://:${VALKEY_PASSWORD:?set it in .env}@valkey:6379/0
  volumes:
    - files:/data/files
    - encoders:/cache
  depends_on:
    prepare: {condition: service_completed_successfully}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local

services:
  prepare:
    <<: *site
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      valkey: {condition: service_healthy}

  # It publishes no port: it believes the forwarding headers, so only the proxy may reach it.
  web:
    <<: *site
    command: [web, --host, 0.0.0.0]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      interval: 15s
      timeout: 10s
      start_period: 60s

  short:
    <<: *site
    command: [worker, short]
    volumes:
      - files:/data/files
      - encoders:/cache
      - backups:/data/backups

  training:
    <<: *site
    command: [worker, training]
    profiles: [cpu]

  training-gpu:
    <<: *site
    command: [worker, training]
    profiles: [gpu]
    shm_size: 1gb
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  scheduler:
    <<: *site
    command: [scheduler]
    volumes:
      - schedule:/data

  proxy:
    image: caddy:2
    environment:
      READASSIST_URL: ${READASSIST_URL:?set it in .env}
      READASSIST_UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped
    logging: *logging

  postgres:
    image: postgres:18
    # Each web container may hold 16 connections.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: readassist
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP, which is closed while the image sets up a new database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, readassist]
      interval: 5s
      retries: 24
    restart: unless-stopped
    logging: *logging

  # Sweeps send again whatever a restart loses, so the queue is not saved.
  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --save, "", --requirepass, "${VALKEY_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s
    restart: unless-stopped
    logging: *logging

volumes:
  backups:
  certificates:
  database:
  encoders:
  files:
  schedule:
