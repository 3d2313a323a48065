# The chat, two workers and PostgreSQL. In a file named .env beside this one, write a password of your own as
# FOOTWORK_DATABASE_PASSWORD=..., and any other settings. Then:
#
#   docker compose run --rm --build app user add YOUR-NAME    (the first admin)
#   docker compose up --detach --build                        (then open http://127.0.0.1:8642)
#   docker compose exec app footwork doctor                   (says what to add if code cannot run)
name: footwork

x-footwork: &footwork
  build: .
  env_file: .env
  environment:
    FOOTWORK_DATABASE_URL: postgresql://footwork@database/footwork
    # Apart from the address, where some characters would have to be escaped.
    PGPASSWORD: ${FOOTWORK_DATABASE_PASSWORD:?write a password of your own in .env}
  # For an Ollama on the host. Docker on Linux has this name only when it is asked for.
  extra_hosts:
    - host.docker.internal:host-gateway
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
  restart: unless-stopped
  # A worker may take 20 seconds to finish what it is sending.
  stop_grace_period: 45s
  shm_size: 1gb
  # No cap_drop: this user holds no capabilities anyway, and under Podman it would keep Chromium from starting.
  security_opt:
    - no-new-privileges:true
    # The sandboxes for code and for Chromium are made of user namespaces, which Docker's own list of calls forbids.
    - seccomp=deploy/seccomp.json
    # Linux gives a sandbox its own /proc only if no part of this one is covered. Those parts are for root to change.
    - systempaths=unconfined
    # On a host with AppArmor, such as Ubuntu or Debian, load deploy/apparmor as it says, and remove the next #.
    # - apparmor=footwork

services:
  app:
    <<: *footwork
    # For this machine alone. Others come through an HTTPS proxy, such as deploy/nginx.conf.
    ports:
      - 127.0.0.1:8642:8642

  worker:
    <<: *footwork
    command: [worker]
    deploy:
      replicas: 2
    # The image's check asks the chat, which a worker does not serve.
    healthcheck:
      disable: true

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: footwork
      POSTGRES_PASSWORD: ${FOOTWORK_DATABASE_PASSWORD:?write a password of your own in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since it answers on its socket already while it is being set up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, footwork]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  database:
